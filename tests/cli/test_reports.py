import re
import unittest

from command import CommandTest, compile_shader, compile_text


class Check(CommandTest):
    def test_needs_are_listed_with_their_location(self):
        text = self.get_text("in.spv", "--check", status=1)
        self.assertRegex(text, r"in.spv: hash.comp:8 in scramble\S*: needs int64 \(.*OpIMul")
        self.assertRegex(text, r"in.spv: hash.comp:13 in main: needs int64 \(.*OpUMod")
        self.assertEqual(len(text.splitlines()), len(set(text.splitlines())))

    def test_a_module_that_fits_is_silent(self):
        self.assertEqual(self.get_text("in.spv", "--check", "--lower=float64"), "")

    def test_json(self):
        (outcome,) = self.get_outcomes("in.spv", "--check", "--lower=divmod64", status=1)
        need = {"function": "main", "file": "hash.comp", "line": 13, "instruction": "OpUMod"}
        self.assertEqual(outcome["needs"], [{**need, "lowering": "divmod64"}])
        self.assertEqual(outcome["lower"], ["divmod64"])

    def test_a_directory(self):
        self.write("plain.spv", compile_shader("plain"))
        self.expect_error("^2 files: 1 fit, 1 to lower, 0 failed\n$", ".", "--check", status=1)


class Report(CommandTest):
    def test_json_has_sizes_and_the_most_expensive_line_first(self):
        (outcome,) = self.get_outcomes("in.spv", "-o", "out.spv", "--report")
        self.assertEqual(outcome["bytes_before"], len(self.read("in.spv")))
        self.assertEqual(outcome["bytes_after"], len(self.read("out.spv")))
        growths = [cost["after"] - cost["before"] for cost in outcome["costs"]]
        self.assertEqual(growths, sorted(growths, reverse=True))
        self.assertEqual(outcome["costs"][0]["line"], 13)

    def test_text_agrees_with_json(self):
        (outcome,) = self.get_outcomes("in.spv", "--report")
        sizes, _, most_expensive, *_, total = self.get_text("in.spv", "--report").splitlines()
        self.assertIn(f"{outcome['bytes_before']} bytes before, {outcome['bytes_after']}", sizes)
        before, after = outcome["costs"][0]["before"], outcome["costs"][0]["after"]
        self.assertRegex(
            most_expensive, rf"\+{after - before} +{before} +{after} +hash.comp:13 in main"
        )
        self.assertEqual(int(total.split()[2]), sum(cost["after"] for cost in outcome["costs"]))

    def test_long_names_are_truncated(self):
        name = "f" * 1000
        source = f"layout(binding = 0) buffer B {{ double x; }}; void {name}() {{ x *= x; }}"
        self.write("in.spv", compile_text("comp", source + f"void main() {{ {name}(); }}"))
        self.assertIn(f" in {name[:512]}...\n", self.get_text("in.spv", "--report"))

    def test_reports_stay_out_of_a_piped_module(self):
        run = self.run_command("in.spv", "-o", "-", "--report", "--stats", "--dump-ir")
        self.assertEqual(run.stdout, self.lower_module())
        self.assertIn(b"bytes before", run.stderr)


class Passes(CommandTest):
    def test_each_pass_in_the_stats_can_be_dumped(self):
        (outcome,) = self.get_outcomes("in.spv", "--stats")
        table, everything = self.get_text("in.spv", "--stats"), self.get_text("--dump-ir", "in.spv")
        self.assertGreater(len(outcome["passes"]), 2)
        for stats in outcome["passes"]:
            self.assertRegex(table, rf" {stats['instructions']}  {re.escape(stats['name'])}\n")
        one = self.get_text("in.spv", f"--dump-ir={outcome['passes'][1]['name']}")
        self.assertIn("main", one)
        self.assertLess(len(one), len(everything))


class Escaping(CommandTest):
    NAME = b'\x1b[1m"\xff\xc2\x9b'

    def setUp(self):
        super().setUp()
        self.write("in.spv", compile_shader("hash").replace(b"scramble", self.NAME))

    def test_terminal(self):
        for option in ("--check", "--report", "--dump-ir", "-S"):
            shown = self.run_on_terminal("in.spv", option)
            self.assertIn("[1m", shown, option)
            self.assertNotRegex(shown, "[\x1b\x9b]", option)

    def test_json(self):
        (outcome,) = self.get_outcomes("in.spv", "--check", status=1)
        names = {need["function"][:7] for need in outcome["needs"] if need["line"] == 8}
        self.assertEqual(names, {'\x1b[1m"\ufffd\x9b'})
        self.assertTrue(self.get_text("in.spv", "--report", "--json").isascii())


if __name__ == "__main__":
    unittest.main()
