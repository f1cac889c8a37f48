"""Tests the packages outside the checkout, with the consumers that the manual shows.

Usage: check.py BUILD_DIRECTORY [unittest arguments]. FetchContent gets the last commit, and
compiles the library again, so this is not part of ctest.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
from code_blocks import ROOT, code_blocks  # noqa: E402

BUILD = Path(sys.argv.pop(1)).resolve()
FIND_PACKAGE, FETCH_CONTENT, LOWER_SHADERS = code_blocks("docs/install.md", "cmake")
TEST_DEPENDENCIES = ("GTest", "benchmark", "Vulkan", "glslang", "Z3", "PkgConfig")


def run_command(*command, status=0, **options):
    process = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    output = process.stdout.decode()
    assert process.returncode == status, f"{command} exited with {process.returncode}:\n{output}"
    return output


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.work_directory = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run_command("cpack", "-B", cls.work_directory, cwd=BUILD)
        (cls.deb,) = cls.work_directory.glob("*.deb")
        (tarball,) = cls.work_directory.glob("*.tar.gz")
        cls.prefix = cls.work_directory / "unpacked"
        cls.prefix.mkdir()
        run_command("tar", "-xf", tarball, "-C", cls.prefix, "--strip-components=1")

    def setUp(self):
        os.chdir(tempfile.mkdtemp(dir=self.work_directory))
        for language in ("c", "cpp"):
            Path(f"main.{language}").write_text(code_blocks("docs/library.md", language)[0])
        Path("shaders").mkdir()
        for name in ("hash", "seeded"):
            source = ROOT / f"tests/cli/shaders/{name}.comp"
            run_command("glslangValidator", "-V", source, "-o", f"shaders/{name}.spv")
        Path("phone.json").write_text('{"profiles": {"VP_phone": {"capabilities": []}}}')

    def assert_lowered(self, path):
        self.assertIn("Int64", run_command("spirv-dis", "shaders/hash.spv"))
        self.assertNotIn("Int64", run_command("spirv-dis", path))

    def assert_runs(self, program, **options):
        self.assertRegex(run_command(program, "shaders/seeded.spv", **options), r"^\d+ words\n$")

    def assert_complete(self, prefix):
        run_command(prefix / "bin/spirv-lower", "shaders/hash.spv", "-o", "out.spv", "--validate")
        self.assert_lowered("out.spv")
        (manifest,) = prefix.glob("share/vulkan/explicit_layer.d/*.json")
        library = re.search(r'"library_path": *"(.*?)"', manifest.read_text())[1]
        (shared_library,) = prefix.glob("**/libspvlower.so.0")
        for binary in (manifest.parent / library, shared_library, prefix / "bin/spirv-lower"):
            self.assertNotRegex(
                run_command("readelf", "--dynamic", binary), r"libstdc|libgcc|R(UN)?PATH"
            )
            self.assertNotRegex(run_command("nm", "--dynamic", binary), r" (_Z|_Unwind_)")
        run_command(
            prefix / "bin/spirv-lower", "shaders", "--out-dir", "out", "-j2", "--spec-defaults"
        )
        self.assert_lowered("out/hash.spv")

    def build_project(self, text, *options, languages="C CXX", status=0):
        header = f"cmake_minimum_required(VERSION 4.4)\nproject(game {languages})\n"
        Path("CMakeLists.txt").write_text(header + text)
        output = run_command("cmake", "-B", "build", "-G", "Ninja", *options, status=status)
        if status != 0:
            return output
        return run_command("cmake", "--build", "build", "--parallel", str(os.cpu_count()))

    def build_with_package(self, text, **options):
        return self.build_project(
            FIND_PACKAGE + text, f"-DCMAKE_PREFIX_PATH={self.prefix}", **options
        )

    def test_install(self):
        run_command("cmake", "--install", BUILD, "--prefix", "installed")
        self.assert_complete(Path("installed"))

    def test_tarball(self):
        self.assert_complete(self.prefix)

    def test_deb(self):
        dependencies = run_command("dpkg-deb", "--field", self.deb, "Depends")
        self.assertRegex(dependencies, r"^libc6 \([^)]*\)\n$")
        run_command("dpkg-deb", "--extract", self.deb, "root")
        self.assert_complete(Path("root/usr"))

    def test_pkg_config(self):
        (directory,) = self.prefix.glob("**/pkgconfig")
        environment = {
            **os.environ,
            "PKG_CONFIG_PATH": directory,
            "LD_LIBRARY_PATH": directory.parent,
        }
        (block,) = (text for text in code_blocks("docs/install.md", "sh") if "pkg-config" in text)
        for command in block.splitlines():
            run_command("bash", "-c", command, env=environment)
            self.assert_runs("./game", env=environment)
            os.remove("game")

    def test_the_static_library_contains_no_bytecode(self):
        (archive,) = self.prefix.glob("**/libspvlower.a")
        sections = run_command("readelf", "--sections", "--wide", archive)
        self.assertIn(".text", sections)
        self.assertNotIn(".gnu.lto_", sections)

    def test_a_request_for_an_older_version_is_accepted(self):
        self.build_project(
            "find_package(spvlower 0.1 REQUIRED)",
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
            languages="C",
        )

    def test_find_package(self):
        shared = """
            add_executable(shared main.cpp)
            set_target_properties(shared PROPERTIES CXX_STANDARD 20)
            set_target_properties(game PROPERTIES C_STANDARD 99)
            target_link_libraries(shared PRIVATE spvlower::shared)
        """
        self.build_with_package(shared)
        self.assert_runs("build/game")
        self.assert_runs("build/shared")

    def test_a_c_project_lowers_its_shaders_when_they_change(self):
        self.build_with_package(LOWER_SHADERS, languages="C")
        self.assert_runs("build/game")
        self.assert_lowered("build/phone/hash.spv")
        self.assertNotIn("Lowering", run_command("cmake", "--build", "build"))
        for changed in ("shaders/hash.spv", "phone.json"):
            time.sleep(0.05)  # File timestamps are coarse, and the output may have the current one.
            Path(changed).touch()
            self.assertIn("Lowering hash.spv", run_command("cmake", "--build", "build"))

    def test_generated_shaders(self):
        self.build_with_package("""
            add_custom_command(OUTPUT generated.spv
              COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/shaders/hash.spv generated.spv)
            spvlower_lower_shaders(game SHADERS generated.spv
              LOWER int64 float64 OPTIONS --validate)
            spvlower_lower_shaders(game SHADERS shaders/hash.spv OUTPUTS_VARIABLE outputs)
            file(WRITE outputs.txt ${outputs})
        """)
        self.assert_lowered("build/lowered/generated.spv")
        self.assert_lowered(Path("outputs.txt").read_text())

    def test_two_shaders_never_share_an_output(self):
        shutil.copy("shaders/hash.spv", ".")
        call = "spvlower_lower_shaders(game SHADERS hash.spv shaders/hash.spv)"
        self.assertIn("OUTPUT_DIR", self.build_with_package(call, status=1))

    def test_fetch_content(self):
        commit = run_command("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        self.build_project(
            FETCH_CONTENT + LOWER_SHADERS,
            f"-DSPVLOWER_URL={ROOT.as_uri()}",
            f"-DSPVLOWER_COMMIT={commit}",
            # Nothing from scripts/setup's cache, so this also tests Debian's headers.
            f"-DSPVLOWER_CACHE_DIR={self.work_directory / 'empty'}",
            *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in TEST_DEPENDENCIES),
            languages="C",
        )
        self.assert_runs("build/game")
        self.assert_lowered("build/phone/hash.spv")


if __name__ == "__main__":
    unittest.main()
