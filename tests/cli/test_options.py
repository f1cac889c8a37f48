import unittest

from command import SHADERS, CommandTest, compile_shader, get_features, swap_bytes, unpack_words


class Lower(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.spv", compile_shader("mixed"))

    def test_everything_is_lowered_by_default(self):
        self.assertEqual(get_features(self.lower_module()), set())
        self.assertEqual(self.lower_module(), self.lower_module("--lower=all"))

    def test_none_keeps_everything(self):
        self.assertEqual(
            get_features(self.lower_module("--lower=none")), get_features(compile_shader("mixed"))
        )

    def test_spellings_of_one_list_agree(self):
        expected = self.lower_module("--lower=int64,float64")
        self.assertEqual(get_features(expected), {"float16", "storage16"})
        for arguments in (
            ["--lower=Float64,INT64"],
            ["--lower", "int64, float64"],
            ["--lower=int64", "--lower=float64", "--lower=int64"],
        ):
            self.assertEqual(self.lower_module(*arguments), expected, arguments)

    def test_options_may_come_before_the_input(self):
        self.run_command("-o", "out.spv", "--lower", "int64", "in.spv")
        self.assertEqual(self.read("out.spv"), self.lower_module("--lower=int64"))

    def test_byte_order_does_not_matter(self):
        self.write("swapped.spv", swap_bytes(compile_shader("mixed")))
        self.assertEqual(self.lower_module(source="swapped.spv"), self.lower_module())

    def test_modes_reach_the_compiler(self):
        exact = self.lower_module()
        self.assertEqual(self.lower_module("--fp64=exact", "--fp16=EXACT", "--verify-ir"), exact)
        others = [
            self.lower_module(mode)
            for mode in ("--fp64=fast", "--fp64=pair", "--fp64=f32", "--fp16=f32")
        ]
        self.assertEqual(len({exact, *others}), 5)

    def test_inexact_reaches_the_compiler(self):
        self.write("in.spv", compile_shader("plain"))
        self.assertLess(len(self.lower_module("--inexact")), len(self.lower_module()))


class Specialization(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.spv", compile_shader("seeded"))

    def test_the_rejection_names_the_option(self):
        self.expect_error("--spec 3=", "in.spv", "-o", "out.spv", status=1)

    def test_the_value_becomes_a_constant(self):
        words = unpack_words(self.lower_module("--spec", "3=0x1234567887654321"))
        self.assertLessEqual({0x12345678, 0x87654321}, set(words))

    def test_defaults_are_used_on_request(self):
        self.assertEqual(self.lower_module("--spec-defaults"), self.lower_module("--spec=3=7"))

    def test_bad_values(self):
        for value in ("3", "=1", "x=1", "-3=1", "3=", "3=1=2", "4294967299=1"):
            self.expect_error("ID=VALUE", "in.spv", "-o", "-", f"--spec={value}")
        self.expect_error("more than one", "in.spv", "-o", "-", "--spec=3=1", "--spec=3=2")
        self.expect_error("seven", "in.spv", "-o", "-", "--spec=3=seven")
        self.expect_error("99", "in.spv", "-o", "-", "--spec=3=1", "--spec=99=1")


class Usage(CommandTest):
    def test_version(self):
        self.assertRegex(self.get_text("--version"), r"^spirv-lower \d+\.\d+\.\d+\n$")

    def test_every_listed_name_is_accepted(self):
        names = [line.split()[0] for line in self.get_text("--list").splitlines()]
        self.assertLessEqual({"int64", "storage8", "divmod64", "flrp", "vec3"}, set(names))
        for name in names:
            self.assertTrue(self.lower_module(f"--lower={name}"))

    def test_misspellings_get_the_nearest_name(self):
        for argument, suggestion in {
            "--lower=int64,flaot64": "float64",
            "--lower=STORAGE_16": "storage16",
            "--lower=f64": "float64",
            "--lower=shaderInt64": "int64",
            "--target=andriod-15": "android-15",
            "--fp64=fats": "fast",
            "--taget=x.json": "--target",
            "--outdir": "--out-dir",
        }.items():
            self.expect_error(f"did you mean '{suggestion}'", "in.spv", "-o", "-", argument)

    def test_bad_usage_writes_nothing(self):
        self.expect_error("no input")
        self.expect_error("no output", "in.spv")
        self.expect_error("--output", "in.spv", "-o")
        self.expect_error("needs a value", "in.spv", "-o", "--lower=int64")
        self.expect_error("empty", "in.spv", "-o", "")
        for message, arguments in {
            "need --out-dir": ["in.spv"],
            "not both": ["--out-dir", "out"],
            "--output": ["-o", "other.spv"],
            "--check lowers nothing": ["--check"],
            "needs --target": ["--profile", "a"],
            "empty name": ["--lower=int64,,int8"],
            "-j takes": ["-j0"],
            "nonesuch": ["--dump-ir=nonesuch"],
        }.items():
            self.expect_error(message, "in.spv", "-o", "out.spv", *arguments)
        self.expect_error("standard output", "in.spv", "-o", "-", "--json")
        self.assertEqual(self.list_files("."), ["in.spv"])

    def test_source_code_is_told_to_be_compiled(self):
        self.expect_error("GLSL", SHADERS / "hash.comp", "-o", "out.spv")

    def test_what_cannot_be_lowered_is_named_with_its_location(self):
        self.write("in.spv", compile_shader("atomic"))
        for part in ("in.spv", "OpAtomicIAdd", "main", "atomic.comp:6"):
            self.expect_error(part, "in.spv", "-o", "out.spv", status=1)


if __name__ == "__main__":
    unittest.main()
