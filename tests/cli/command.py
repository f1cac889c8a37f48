"""Runs the command in a scratch directory, and makes and inspects its modules."""

import contextlib
import functools
import json
import os
import pty
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["SPIRV_LOWER"]
SHADERS = Path(__file__).parent / "shaders"
CAPABILITIES = {9: "float16", 10: "float64", 11: "int64", 4433: "storage16", 4436: "io16"}


@functools.cache
def compile_shader(name, environment="vulkan1.1"):
    """The module for shaders/NAME.*, with line information."""
    (source,) = SHADERS.glob(f"{name}.*")
    with tempfile.TemporaryDirectory() as directory:
        output = Path(directory, "module.spv")
        options = ["-g", "--quiet", "--target-env", environment, "-o", output]
        subprocess.run([os.environ["GLSLANG"], *options, source.name], cwd=SHADERS, check=True)
        return output.read_bytes()


def compile_text(stage, source, environment="vulkan1.1"):
    """The module for GLSL `source`, whose file is shader.STAGE and whose first line is line 2."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, f"shader.{stage}").write_text("#version 460\n" + source.lstrip())
        options = ["-g", "--quiet", "--target-env", environment, "-o", "module.spv"]
        command = [os.environ["GLSLANG"], *options, f"shader.{stage}"]
        subprocess.run(command, cwd=directory, check=True)
        return Path(directory, "module.spv").read_bytes()


def assemble_text(source):
    """The SPIR-V 1.5 module for the assembly `source`."""
    command = [Path(PROGRAM).with_name("spirv-as"), "--target-env", "spv1.5", "-o", "-", "-"]
    return subprocess.run(command, input=source.encode(), check=True, capture_output=True).stdout


@functools.cache
def get_device_report(driver):
    """What `vulkaninfo --json` writes for LAVAPIPE or SWIFTSHADER."""
    manifest = os.environ[f"{driver}_ICD"]
    environment = {**os.environ, "VK_DRIVER_FILES": manifest, "VK_ICD_FILENAMES": manifest}
    with tempfile.TemporaryDirectory() as directory:
        command = ["vulkaninfo", "--json", "-o", "device.json"]
        subprocess.run(command, cwd=directory, env=environment, check=True, capture_output=True)
        return Path(directory, "device.json").read_bytes()


def unpack_words(module):
    return list(struct.unpack(f"<{len(module) // 4}I", module))


def swap_bytes(module):
    return struct.pack(f">{len(module) // 4}I", *unpack_words(module))


def get_capabilities(module):
    words = unpack_words(module)[5:]
    found = set()
    while words[0] == 0x20011:  # OpCapability
        found.add(words[1])
        words = words[2:]
    return found


def get_features(module):
    return {CAPABILITIES[number] for number in get_capabilities(module) & CAPABILITIES.keys()}


class CommandTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(directory.name)
        self.write("in.spv", compile_shader("hash"))

    def write(self, path, content):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, path):
        return Path(path).read_bytes()

    def list_files(self, directory):
        return sorted(
            str(p.relative_to(directory)) for p in Path(directory).rglob("*") if p.is_file()
        )

    def run_command(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "input": b"", "timeout": 120, **options}
        run = subprocess.run([PROGRAM, *arguments], stderr=subprocess.PIPE, **options)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def get_text(self, *arguments, **options):
        return self.run_command(*arguments, **options).stdout.decode()

    def get_outcomes(self, *arguments, **options):
        return json.loads(self.get_text("--json", *arguments, **options))["files"]

    def lower_module(self, *arguments, source="in.spv"):
        return self.run_command(source, "-o", "-", *arguments).stdout

    def expect_error(self, pattern, *arguments, status=2, **options):
        message = self.run_command(*arguments, status=status, **options).stderr.decode()
        self.assertRegex(message, pattern)

    def run_on_terminal(self, *arguments):
        primary, secondary = pty.openpty()
        process = subprocess.Popen([PROGRAM, *arguments], stdout=secondary, stderr=secondary)
        os.close(secondary)
        shown = b""
        with contextlib.suppress(OSError):  # How a terminal reports its end.
            while chunk := os.read(primary, 4096):
                shown += chunk
        os.close(primary)
        process.wait()
        return shown.decode()
