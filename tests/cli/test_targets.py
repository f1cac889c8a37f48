import json
import os
import unittest

from command import CommandTest, compile_shader, get_device_report, get_features, swap_bytes

TYPES = {"int64", "float64", "int16", "int8", "float16"}


def make_block(structure="VkPhysicalDeviceFeatures", **members):
    return {"features": {structure: members}}


BLOCKS = {
    "long": make_block(shaderInt64=True, shaderFloat64=False),
    "wide": make_block(shaderInt64=True, shaderFloat64=True),
    "half": make_block("VkPhysicalDeviceShaderFloat16Int8FeaturesKHR", shaderFloat16=True),
    "buffers": make_block("VkPhysicalDeviceVulkan11Features", storageBuffer16BitAccess=True),
    "limits": {"properties": {}},
}
PROFILES = {
    "VP_both": {"capabilities": ["long", "half", "limits"], "optionals": ["wide"]},
    "VP_either": {"capabilities": [["long", "wide"]]},
    "VP_derived": {"capabilities": ["wide"], "profiles": ["VP_both", "VP_derived"]},
    "VP_orphan": {"api-version": "1.1.0", "capabilities": ["long"], "profiles": ["VP_elsewhere"]},
    "VP_storage": {"capabilities": ["buffers"]},
}
FILE = json.dumps({"capabilities": BLOCKS, "profiles": PROFILES}, indent=1)


class Devices(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.spv", compile_shader("mixed"))

    def test_swiftshader_lacks_everything(self):
        self.write("device.json", get_device_report("SWIFTSHADER"))
        self.assertEqual(get_features(self.lower_module("--target", "device.json")), set())
        self.run_command("in.spv", "--check", "--target", "device.json", status=1)

    def test_lavapipe_lacks_nothing_and_lower_adds(self):
        self.write("device.json", get_device_report("LAVAPIPE"))
        self.run_command("in.spv", "--check", "--target", "device.json")
        self.assertEqual(
            self.lower_module("--target", "device.json"), self.lower_module("--lower=none")
        )
        added = self.lower_module("--target", "device.json", "--lower=int64")
        self.assertEqual(added, self.lower_module("--lower=int64"))

    def test_the_roadmap_that_khronos_publishes(self):
        target = ["--target", os.environ["PUBLISHED_PROFILES"], "--profile", "VP_KHR_roadmap_2022"]
        self.assertFalse(get_features(self.lower_module(*target)) & {"int64", "float64"})


class Profiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("target.json", FILE)

    def get_lowered_names(self, profile):
        (outcome,) = self.get_outcomes(
            "in.spv", "--stats", "--target=target.json", "--profile", profile
        )
        return set(outcome["lower"]) & (TYPES | {"storage16"})

    def test_blocks_add_up_and_optional_ones_do_not_count(self):
        self.assertEqual(self.get_lowered_names("vp_BOTH"), TYPES - {"int64", "float16"})

    def test_alternatives_give_what_they_share(self):
        self.assertEqual(self.get_lowered_names("VP_either"), TYPES - {"int64"})

    def test_required_profiles_count(self):
        self.assertEqual(self.get_lowered_names("VP_derived"), {"int16", "int8"})

    def test_a_required_profile_from_another_file_is_a_warning(self):
        arguments = ["in.spv", "--check", "--target=target.json", "--profile=VP_orphan"]
        self.expect_error("warning: .*VP_elsewhere", *arguments, status=0)

    def test_storage_is_lowered_only_where_the_missing_part_is_used(self):
        self.write("in.spv", compile_shader("mixed"))
        self.assertNotIn("storage16", self.get_lowered_names("VP_storage"))
        for module in (compile_shader("half_output"), swap_bytes(compile_shader("half_output"))):
            self.write("in.spv", module)
            self.assertIn("storage16", self.get_lowered_names("VP_storage"))

    def test_as_editors_save_it(self):
        self.write("target.json", "\ufeff// Ours\r\n" + FILE.replace("\n", "\r\n"))
        self.assertEqual(self.get_lowered_names("VP_either"), TYPES - {"int64"})

    def test_the_choice_is_explained(self):
        arguments = ["in.spv", "--check", "--target=target.json"]
        self.expect_error("--profile: VP_both, VP_derived", *arguments)
        self.expect_error("did you mean 'VP_either'", *arguments, "--profile=VP_ether")

    def test_bad_files_are_rejected_with_the_cause(self):
        for message, text in {
            "not JSON.*line 2": FILE[:10],
            "vulkaninfo --json -o": "",
            "UTF-8": FILE.encode("utf-16"),
            'no "profiles"': "{}",
            "must be a JSON object": "[" * 100000 + "]" * 100000,
            '"shaderInt64" .* boolean': FILE.replace("true", '"true"', 1),
            "'long', which the file lacks": FILE.replace('"long":', '"short":'),
            "must be a JSON string": FILE.replace('"long",', "1,"),
            "limit of 8 MiB": " " * (9 << 20),
        }.items():
            arguments = ["--target", self.write("bad.json", text), "--profile=VP_both"]
            self.expect_error(f"bad.json: .*{message}", "in.spv", "--check", *arguments)


if __name__ == "__main__":
    unittest.main()
