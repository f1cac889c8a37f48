"""The examples in the README and in PAGES work as they are shown."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from code_blocks import ROOT, code_blocks
from command import PROGRAM, SHADERS, CommandTest, compile_shader, get_device_report

PAGES = ["docs/command.md", "docs/targets.md"]


def make_pattern(shown):
    """Numbers and spacing may differ, and a line of dots stands for any lines."""
    pattern = ""
    for line in shown:
        words = [re.sub(r"\d+", r"\\d+", re.escape(word)) for word in line.split()]
        pattern += r"(?:.*\n)*?" if line.strip() == "..." else " *" + " +".join(words) + "\n"
    return pattern


class Manual(CommandTest):
    def setUp(self):
        super().setUp()
        for name in ("hash", "plain"):
            self.write(f"shaders/{name}.spv", compile_shader(name))
        for name in ("hash", "seeded", "atomic", "clip"):
            self.write(f"{name}.spv", compile_shader(name))
        self.write("hash.comp", (SHADERS / "hash.comp").read_bytes())
        self.write("device.json", get_device_report("SWIFTSHADER"))
        os.symlink(os.environ["PUBLISHED_PROFILES"], "VP_KHR_roadmap.json")
        os.symlink(Path(PROGRAM).parent, "build")

    def run_shell(self, script):
        directories = [Path(PROGRAM).parent, Path(os.environ["GLSLANG"]).parent, os.environ["PATH"]]
        environment = {
            **os.environ,
            "PATH": os.pathsep.join(map(str, directories)),
            "VK_DRIVER_FILES": os.environ["SWIFTSHADER_ICD"],
        }
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(["bash", "-c", script], env=environment, **options)

    def test_commands_succeed(self):
        blocks = [block for page in PAGES for block in code_blocks(page, "sh")]
        self.assertTrue(blocks)
        for block in blocks:
            run = self.run_shell("set -eo pipefail\n" + block)
            self.assertEqual(run.returncode, 0, block + run.stdout)

    def test_transcripts_print_what_is_shown(self):
        blocks = [block for page in PAGES for block in code_blocks(page, "console")]
        self.assertTrue(blocks)
        for block in blocks:
            lines = block.splitlines()
            printed = self.run_shell("\n".join(x[2:] for x in lines if x.startswith("$ "))).stdout
            pattern = make_pattern(x for x in lines if not x.startswith("$ "))
            self.assertTrue(re.fullmatch(pattern, printed), f"{block}\nprinted\n{printed}")

    def test_the_readme(self):
        lines = "".join(code_blocks("README.md", "sh")).splitlines()
        commands = [line for line in lines if re.match(r"(build/)?spirv-lower ", line)]
        self.assertTrue(commands)
        for command in commands:
            run = self.run_shell(command)
            self.assertEqual(run.returncode, 1 if "--check" in command else 0, command + run.stdout)

    def test_the_page_and_the_help_have_the_same_options(self):
        rows = re.findall(r"^\| `-.*?` \|", (ROOT / "docs/command.md").read_text(), re.MULTILINE)
        option = re.compile(r"--[a-z][a-z0-9-]+")
        self.assertEqual(
            set(option.findall("".join(rows))), set(option.findall(self.get_text("-h")))
        )


if __name__ == "__main__":
    unittest.main()
