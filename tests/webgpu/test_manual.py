"""Follows the example of docs/webgpu.md, from the GLSL to the result that Dawn computes."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from code_blocks import code_blocks  # noqa: E402

PAGE = "docs/webgpu.md"
PROLOGUE = """
import { readFileSync } from "node:fs";
const { create, globals } = await import(process.env.SPVLOWER_DAWN);
Object.assign(globalThis, globals, { gpu: create([]) });
const code = readFileSync("sum.wgsl", "utf8");
const report = JSON.parse(readFileSync("sum.json", "utf8"));
"""


class ManualTest(unittest.TestCase):
    def test_example_adds_doubles(self):
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "sum.comp").write_text(code_blocks(PAGE, "glsl")[0])
            script = PROLOGUE + code_blocks(PAGE, "js")[0] + "process.exit(0);\n"
            Path(directory, "sum.mjs").write_text(script)
            subprocess.run(["sh", "-ec", code_blocks(PAGE, "sh")[0]], cwd=directory, check=True)
            output = subprocess.check_output(
                [os.environ["SPVLOWER_NODE"], "sum.mjs"], cwd=directory, text=True
            )
        self.assertEqual(output.split()[-1], "0.25")


if __name__ == "__main__":
    unittest.main()
