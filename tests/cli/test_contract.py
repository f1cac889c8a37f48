"""With --target, exit status 0 means that the device may be given the output."""

import json
import unittest

from command import CommandTest, assemble_text, compile_text, get_capabilities

CLIP_DISTANCE = """
layout(location = 0) in vec4 position;
layout(binding = 0) buffer Log { uint count; };
void main() {
  gl_Position = position;
  gl_ClipDistance[0] = position.x;
  atomicAdd(count, 1);
}
"""
SHARED = """
layout(local_size_x = {size}) in;
layout(binding = 0) buffer Data {{ float data[]; }};
shared vec3 tile[{length}];
void main() {{ tile[gl_LocalInvocationIndex].x = data[0]; barrier(); data[1] = tile[1].x; }}
"""
EMPTY_MODULE = """
OpCapability Shader
{declarations}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{modes}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd
"""


class Contract(CommandTest):
    def get_missing(self, target: str, *arguments: str) -> dict[str, dict]:
        (outcome,) = self.get_outcomes(
            "in.spv", "--target", target, "--stats", *arguments, status=1
        )
        return {entry["requirement"]: entry for entry in outcome["missing"]}

    def expect_fit(self, target: str) -> bytes:
        return self.lower_module("--target", target, "--validate")

    def test_everything_missing_is_listed_with_its_location(self):
        self.write("in.spv", compile_text("vert", CLIP_DISTANCE))
        missing = self.get_missing("android-2022")
        self.assertEqual(set(missing), {"shaderClipDistance", "vertexPipelineStoresAndAtomics"})
        self.assertEqual(missing["vertexPipelineStoresAndAtomics"]["line"], 7)
        arguments = ["in.spv", "-o", "out.spv", "--target", "android-2022"]
        self.expect_error(
            "shaderClipDistance.*; vertexPipeline.*shader.vert:7", *arguments, status=1
        )
        self.assertEqual(self.list_files("."), ["in.spv"])
        self.expect_fit("android-2022+shaderClipDistance+vertexPipelineStoresAndAtomics")

    def test_a_stage_that_may_not_store_gets_read_only_buffers(self):
        source = "layout(binding = 0) buffer B { vec4 p[]; }; void main() { gl_Position = p[0]; }"
        self.write("in.spv", compile_text("vert", source))
        self.assertIn("NonWritable", self.get_text("in.spv", "-S", "--target", "android-2022"))
        self.assertNotIn("NonWritable", self.get_text("in.spv", "-S", "--lower=none"))

    def test_limits_at_and_past_the_boundary(self):
        self.write("in.spv", compile_text("comp", SHARED.format(size=128, length=1024)))
        self.expect_fit("vulkan-1.1")
        self.write("in.spv", compile_text("comp", SHARED.format(size=129, length=1025)))
        self.assertEqual(
            set(self.get_missing("vulkan-1.1")),
            {
                "maxComputeSharedMemorySize >= 16400 (the target has 16384)",
                "maxComputeWorkGroupInvocations >= 129 (the target has 128)",
                "maxComputeWorkGroupSize[0] >= 129 (the target has 128)",
            },
        )

    def test_subgroup_operations_outside_the_supported_stages(self):
        source = """#extension GL_KHR_shader_subgroup_basic : require
            layout(location = 0) out vec4 color;
            void main() { color = vec4(subgroupElect()); }"""
        self.write("in.spv", compile_text("frag", source))
        self.assertEqual(set(self.get_missing("android-15")), {"VK_SHADER_STAGE_FRAGMENT_BIT"})
        self.expect_fit("android-17")

    def test_dynamically_indexed_descriptor_arrays(self):
        source = """layout(binding = 0) buffer B { uint x; } buffers[2];
            void main() { buffers[gl_WorkGroupID.x].x = 1; }"""
        self.write("in.spv", compile_text("comp", source))
        expected = {"shaderStorageBufferArrayDynamicIndexing"}
        self.assertEqual(set(self.get_missing("vulkan-1.1")), expected)
        self.expect_fit("android-2022")

    def test_float_controls_by_width_and_their_independence(self):
        declarations = "OpCapability DenormPreserve OpCapability DenormFlushToZero"
        modes = "OpExecutionMode %main DenormPreserve 64 OpExecutionMode %main DenormFlushToZero 32"
        self.write(
            "in.spv", assemble_text(EMPTY_MODULE.format(declarations=declarations, modes=modes))
        )
        target = (
            "vulkan-1.2+shaderFloat64+shaderDenormPreserveFloat32+shaderDenormFlushToZeroFloat32"
        )
        expected = {"shaderDenormPreserveFloat64", "denormBehaviorIndependence"}
        self.assertEqual(set(self.get_missing(target)), expected)

    def test_unused_declarations_are_removed(self):
        declarations = """OpCapability Geometry OpCapability ShaderClockKHR
            OpCapability StorageImageReadWithoutFormat OpExtension "SPV_KHR_shader_clock" """
        self.write(
            "in.spv", assemble_text(EMPTY_MODULE.format(declarations=declarations, modes=""))
        )
        for arguments in (["--target=vulkan-1.2"], ["--lower=unused-capabilities"]):
            text = self.get_text("in.spv", "-S", "--validate", *arguments)
            self.assertNotRegex(text, "Geometry|Clock|_clock", arguments)
        self.assertEqual(len(get_capabilities(self.lower_module("--lower=all"))), 4)

    def test_check_separates_what_can_be_lowered(self):
        source = CLIP_DISTANCE.replace("position.x", "float(double(position.x) * 3)")
        self.write("in.spv", compile_text("vert", source))
        text = self.get_text("in.spv", "--check", "--target", "android-2022", status=1)
        self.assertRegex(text, r"shader.vert:6 in main: needs float64 \(.*OpFMul")
        self.assertIn("cannot lower: the target lacks shaderClipDistance", text)

    def test_check_names_each_lowering(self):
        source = """#extension GL_EXT_bfloat16 : require
            #extension GL_EXT_scalar_block_layout : require
            #extension GL_KHR_shader_subgroup_vote : require
            layout(binding = 0, scalar) buffer B { float x; vec4 v; };
            void main() { x = subgroupAny(x > 0) ? float(bfloat16_t(v.x)) : 0; }"""
        self.write("in.spv", compile_text("comp", source, "vulkan1.2"))
        (outcome,) = self.get_outcomes("in.spv", "--check", "--target=vulkan-1.1", status=1)
        expected = {"bfloat16", "scalar-layout", "subgroup-vote", "spirv-1.4"}
        self.assertLessEqual(expected, {need["lowering"] for need in outcome["needs"]})
        self.assertNotIn("missing", outcome)

    def test_several_targets_mean_what_all_have(self):
        self.write("in.spv", compile_text("vert", CLIP_DISTANCE))
        first = "vulkan-1.1+shaderClipDistance+vertexPipelineStoresAndAtomics"
        missing = self.get_missing(first, "--target", "vulkan-1.2+shaderClipDistance")
        self.assertEqual(set(missing), {"vertexPipelineStoresAndAtomics"})

    def test_a_parent_comes_from_the_profile_path(self):
        self.write("in.spv", compile_text("vert", CLIP_DISTANCE))
        features = {"VkPhysicalDeviceFeatures": {"shaderClipDistance": True}}
        parent = {"capabilities": ["block"], "profiles": ["VP_ANDROID_vulkan_profile_2022"]}
        document = {"capabilities": {"block": {"features": features}}, "profiles": {"VP_A": parent}}
        self.write("profiles/any_name.JSON", json.dumps(document))
        self.write("profiles/unrelated.json", "[1]")
        self.write("child.json", json.dumps({"profiles": {"VP_B": {"profiles": ["VP_A"]}}}))
        missing = self.get_missing("child.json", "--profile-path", "profiles")
        self.assertEqual(set(missing), {"vertexPipelineStoresAndAtomics"})

    def test_every_listed_target_is_accepted(self):
        self.write("in.spv", compile_text("comp", "void main() {}", "vulkan1.0"))
        names = [line.split()[0] for line in self.get_text("--list-targets").splitlines()]
        self.assertLessEqual({"android-2022", "vulkan-1.4", "d3d11"}, set(names))
        for name in names:
            self.assertTrue(self.expect_fit(name))

    def test_an_output_name_must_match_the_format(self):
        self.expect_error("needs --target webgpu", "in.spv", "-o", "out.WGSL")
        self.expect_error("writes WGSL", "in.spv", "-o", "out.spv", "--target=webgpu")
        self.assertIn("@compute", self.get_text("in.spv", "-o", "-", "--target=webgpu"))


class HostRequirements(CommandTest):
    def test_features_size_multiples_and_vertex_formats(self):
        source = """#extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(location = 2) in dvec3 position;
            layout(set = 1, binding = 3) readonly buffer Bytes { uint8_t bytes[7]; };
            layout(set = 1, binding = 4) readonly buffer Shorts { int16_t shorts[7]; };
            void main() {
              gl_Position = vec4(position, int16_t(bytes[1] * bytes[2]) * shorts[1]);
            }"""
        self.write("in.spv", compile_text("vert", source))
        target = "android-2022+storageBuffer16BitAccess"
        (outcome,) = self.get_outcomes("in.spv", "-o", "out.spv", "--target", target)
        expected = {
            "features": ["shaderInt16", "storageBuffer16BitAccess"],
            "size_multiples": [{"set": 1, "binding": 3, "bytes": 4}],
            "vertex_formats": [
                {"location": 2, "format": "VK_FORMAT_R32G32B32A32_UINT"},
                {"location": 3, "format": "VK_FORMAT_R32G32_UINT"},
            ],
        }
        self.assertEqual(outcome["host"], expected)
        (outcome,) = self.get_outcomes("in.spv", "--stats", "--target", target + "+shaderInt8")
        self.assertIn("VK_KHR_shader_float16_int8", outcome["host"]["features"])


if __name__ == "__main__":
    unittest.main()
