"""The programs that the measurements run, and how they are timed."""

import itertools
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

FEATURES = "int64,float64,int16,int8,float16,storage16,storage8"
NO_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true"}
BENCH_DIRECTORY = Path(__file__).resolve().parent.parent

Command = Sequence[object]


def run_command(command: Command, **environment: str) -> str:
    arguments = [str(part) for part in command]
    return subprocess.check_output(arguments, text=True, env={**os.environ, **environment})


def measure_cpu_seconds(
    command: Command, runs: int = 3, environment: dict[str, str] | None = None
) -> float:
    """Returns the minimum over `runs` runs; raises CalledProcessError if the command fails."""
    variables = {**os.environ, **(environment or {})}

    def measure_once() -> float:
        arguments = [str(part) for part in command]
        with subprocess.Popen(
            arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=variables
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        return float(usage.ru_utime + usage.ru_stime)

    return min(measure_once() for _ in range(runs))


def measure_peak_bytes(command: Command) -> int:
    """Uses GNU time, because a child of Python inherits Python's peak resident size."""
    report = run_command(["time", "--format=%M", "--output=/dev/stdout", *command])
    return 1024 * int(report.split()[-1])


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


class Tools:
    def __init__(
        self,
        build: Path,
        glslang: Path,
        spirv_opt: Path,
        drivers: dict[str, Path],
        temporary_directory: Path,
    ) -> None:
        self.build = build
        self.glslang = glslang
        self.spirv_opt = spirv_opt
        self.drivers = drivers
        self.temporary_directory = temporary_directory
        self.file_indices = itertools.count()

    def create_file(self, suffix: str, content: bytes = b"") -> Path:
        path = self.temporary_directory / f"{next(self.file_indices)}{suffix}"
        path.write_bytes(content)
        return path

    def compile(self, source: str, *flags: str) -> Path:
        module = self.create_file(".spv")
        shader = self.create_file(".comp", f"#version 460\n{source}".encode())
        run_command(
            [self.glslang, "--quiet", "--target-env", "vulkan1.2", *flags, shader, "-o", module]
        )
        return module

    def make_lower_command(self, module: Path, names: str, output: object = os.devnull) -> Command:
        return [self.build / "spirv-lower", module, "-o", output, f"--lower={names}"]

    def make_copy_command(self, module: Path) -> Command:
        """spirv-opt with no passes, which only reads and writes."""
        return [self.spirv_opt, "--skip-validation", module, "-o", os.devnull]

    def lower(self, module: Path, names: str = FEATURES, *options: str) -> Path:
        lowered = self.create_file(".spv")
        run_command([*self.make_lower_command(module, names, lowered), *options])
        return lowered

    def optimize(self, module: Path) -> Path:
        optimized = self.create_file(".spv")
        run_command([self.spirv_opt, "-O", module, "-o", optimized])
        return optimized

    def run_probe(
        self, mode: str, module: Path, data: Path, groups: int = 1, **env: str
    ) -> list[str]:
        return run_command(
            [self.build / "bench/shader_probe", mode, module, data, groups], **env
        ).split()
