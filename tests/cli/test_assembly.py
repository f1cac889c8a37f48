import os
import shutil
import unittest

from command import PROGRAM, CommandTest, compile_shader, get_features, unpack_words

SMALLEST = """; Version: 1.0
OpCapability Shader
OpCapability Int64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd
"""


class Assembly(CommandTest):
    def test_a_round_trip_keeps_the_version(self):
        for environment in ("vulkan1.0", "vulkan1.2"):
            module = compile_shader("hash", environment)
            self.run_command(self.write("in.spv", module), "-S", "--lower=none", "-o", "text")
            self.assertIn(b"OpCapability Int64", self.read("text"))
            lowered = self.lower_module("--validate", source="text")
            self.assertEqual(unpack_words(lowered)[1], unpack_words(module)[1])
            self.assertEqual(get_features(lowered), set())

    def test_text_as_editors_save_it(self):
        expected = self.lower_module(source=self.write("a.spvasm", SMALLEST))
        for text in ("\ufeff" + SMALLEST, SMALLEST.replace("\n", "\r\n"), "\n\t" + SMALLEST[:-1]):
            self.assertEqual(self.run_command("-", "-o", "-", input=text.encode()).stdout, expected)

    def test_mistakes_are_named(self):
        for message, text in {
            "11: .*OpRetrun": SMALLEST.replace("OpReturn", "OpRetrun"),
            "UTF-8": SMALLEST.encode("utf-16"),
            "no instructions": "; nothing\n",
            "1.0 to 1.6": SMALLEST.replace("1.0", "1.9"),
        }.items():
            self.expect_error(message, self.write("a.spvasm", text), "-o", "out.spv")


class Validation(CommandTest):
    def run_alone(self, message, *arguments, status):
        """Runs a copy of the command that finds only the tools in the scratch directory."""
        copy = shutil.copy(PROGRAM, os.path.abspath("spirv-lower"))
        self.expect_error(
            message, *arguments, status=status, executable=copy, env={"PATH": "absent"}
        )

    def test_it_does_not_change_the_output(self):
        self.assertEqual(self.lower_module("--validate"), self.lower_module())

    def test_a_module_with_scalar_layout_passes(self):
        self.write("in.spv", compile_shader("scalar_layout"))
        self.assertEqual(self.lower_module("--validate"), self.lower_module())

    def test_invalid_input(self):
        self.write("a.spvasm", SMALLEST.replace("OpExecutionMode", ";"))
        self.expect_error(
            "input is not valid.*LocalSize", "a.spvasm", "--validate", "-o", "out.spv"
        )
        self.assertFalse(os.path.exists("out.spv"))

    def test_invalid_output_is_not_written(self):
        passes_once = "#!/bin/sh\nif [ -e seen ]; then echo wrong >&2; exit 1; fi\n: >seen\n"
        os.chmod(self.write("spirv-val", passes_once), 0o755)
        self.run_alone("output is not valid.*wrong", "in.spv", "--validate", "-o", "out", status=1)
        self.assertFalse(os.path.exists("out"))

    def test_only_those_who_ask_need_the_tools(self):
        self.run_alone("^$", "in.spv", "-o", "out.spv", status=0)
        self.run_alone("install SPIRV-Tools", "in.spv", "--validate", status=2)


if __name__ == "__main__":
    unittest.main()
