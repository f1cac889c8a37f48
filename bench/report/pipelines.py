"""The emitted code on drivers: compile time, machine-code size and estimated cycles."""

import math
import random
import signal
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path

from report.emitted import ROUNDS, read_prelude
from report.tools import (
    BENCH_DIRECTORY,
    FEATURES,
    NO_CACHE,
    Tools,
    format_table,
    measure_cpu_seconds,
    run_command,
)

CPU_LIMIT_SECONDS = 20
FP64_MODES = ("exact", "fast", "pair", "f32")
VARIABLES = [f"v{index}" for index in range(16)]


def generate_statements(forms: list[str], count: int) -> str:
    rng = random.Random(1)
    return "\n".join(rng.choice(forms).format(*rng.sample(VARIABLES, 3)) for _ in range(count))


# Maps a name to the lowered type, its 32-bit counterpart, the statement forms and their count.
LARGE_SHADERS = {
    "straight-line doubles": (
        "double",
        "float",
        [
            "{0} = {0} * T(0.37lf) + {1} * T(0.61lf);",
            "{0} = ({0} + T(1.5)) / ({1} + T(1.25));",
            "{0} = sqrt({0} * {1} + T(0.1lf));",
        ],
        330,
    ),
    "doubles in branches": (
        "double",
        "float",
        ["if ({0} < {1}) {2} = {0} * T(0.8lf) + T(0.3lf); else {1} /= {2};"],
        100,
    ),
    "64-bit divisions": ("uint64_t", "uint", ["{0} += {1} * {2} / ({2} >> 11 | 1);"], 150),
    "halves": ("float16_t", "float", ["{0} = ({0} + {1}) * T(0.499);"], 500),
}


def compile_large_shader(tools: Tools, type_name: str, statements: str) -> Path:
    loads = "\n".join(
        f"precise T {name} = T(src[ID + {index}]);" for index, name in enumerate(VARIABLES)
    )
    return tools.compile(
        f"{read_prelude()}\n#define T {type_name}\n"
        "layout(binding = 0) readonly buffer Source { float src[]; };\n"
        f"void main() {{\n{loads}\n{statements}\n"
        f"dst[ID] = uvec4(floatBitsToUint(float({' + '.join(VARIABLES)})));\n}}"
    )


def get_rdna2_statistics(tools: Tools, module: Path) -> dict[str, int]:
    """Compiles `module` with Mesa's RADV for a null device, which needs no GPU."""
    report = run_command(
        [tools.build / "bench/pipeline_statistics", module],
        VK_DRIVER_FILES=str(tools.drivers["radv"]),
        RADV_FORCE_FAMILY="navi21",
        **NO_CACHE,
    )
    return {name: int(value) for name, value in (line.split("=") for line in report.splitlines())}


def measure_pipeline_seconds(tools: Tools, driver: str, module: Path, data: Path) -> float:
    """Includes dispatches, because drivers may compile lazily. Infinite past the CPU limit."""
    command = [tools.build / "bench/shader_probe", "run", module, data]
    limit = ["prlimit", f"--cpu={CPU_LIMIT_SECONDS}"]
    environment = {"SPVLOWER_TEST_DRIVER": str(tools.drivers[driver]), **NO_CACHE}
    try:
        return measure_cpu_seconds([*limit, *command], 1, environment)
    except subprocess.CalledProcessError as error:
        if error.returncode != -signal.SIGKILL:
            raise
        return math.inf


def format_seconds(seconds: float) -> str:
    return f"over {CPU_LIMIT_SECONDS}" if math.isinf(seconds) else f"{seconds:.2f}"


def report_pipelines(tools: Tools) -> str:
    rng = random.Random(1)
    data = tools.create_file(".bin", struct.pack("<128f", *(rng.uniform(1, 9) for _ in range(128))))
    rows = []
    for name, (lowered_type, native_type, forms, count) in LARGE_SHADERS.items():
        statements = generate_statements(forms, count)
        lowered = tools.lower(compile_large_shader(tools, lowered_type, statements))
        # Lowering the 32-bit shader removes the double literals, which SwiftShader cannot load.
        modules = (lowered, tools.lower(compile_large_shader(tools, native_type, statements)))
        row = [name]
        for driver in ("lavapipe", "swiftshader"):
            seconds = (measure_pipeline_seconds(tools, driver, module, data) for module in modules)
            row.append(" / ".join(map(format_seconds, seconds)))
        sizes = (get_rdna2_statistics(tools, module)["Code size"] for module in modules)
        rows.append([*row, " / ".join(f"{size / 1024:.0f}" for size in sizes)])
    header = ["Shader", "lavapipe, CPU s", "SwiftShader, CPU s", "RDNA 2 code, KiB"]
    introduction = "Each cell gives the lowered shader, then the same shader in 32-bit types."
    return f"{introduction}\n\n{format_table(header, rows)}"


def compile_kernels(tools: Tools, predicate: Callable[[str], bool]) -> dict[str, Path]:
    """Maps the name of each kernel whose source satisfies `predicate` to its module."""
    paths = sorted((BENCH_DIRECTORY / "kernels").glob("*.comp"))
    sources = {path.stem: path.read_text() for path in paths}
    return {
        name: tools.compile(read_prelude() + text)
        for name, text in sources.items()
        if predicate(text)
    }


def report_fp64_modes(tools: Tools) -> str:
    data = tools.create_file(".bin", random.Random(1).randbytes(1 << 16))
    rows = []
    for name, module in compile_kernels(tools, lambda text: "MAKE_DOUBLE" in text).items():
        variants = (tools.lower(module, FEATURES, f"--fp64={mode}") for mode in FP64_MODES)
        costs = (float(tools.run_probe("cost", variant, data)[0]) for variant in variants)
        rows.append([name, *(f"{cost / ROUNDS:.1f}" for cost in costs)])
    return format_table(["Cost per round", *(f"`{mode}`" for mode in FP64_MODES)], rows)


def report_narrow_kernels(tools: Tools) -> str:
    rows = []
    for name, module in compile_kernels(
        tools, lambda text: "16_t" in text or "8_t" in text
    ).items():
        native, lowered = (
            get_rdna2_statistics(tools, variant)["Inverse Throughput"]
            for variant in (module, tools.lower(module))
        )
        rows.append([name, native, lowered, f"{lowered / native:.2f}"])
    return format_table(["RDNA 2 cycles per wave", "Native", "Lowered", "Ratio"], rows)


def report_matrix_product(tools: Tools) -> str:
    rng = random.Random(1)
    # Small integers, so that both orders of summation give the same bytes.
    data = tools.create_file(".bin", struct.pack("<512e", *rng.choices(range(-9, 10), k=512)))
    source = (BENCH_DIRECTORY / "matrix_product.comp").read_text()
    rows = []
    digests = set()
    for label, flag in (
        ("Cooperative matrices", "-DMATRICES"),
        ("Tiled, in plain GLSL", "-DTILED"),
    ):
        module = tools.lower(tools.compile(source, flag), f"{FEATURES},cooperative-matrix")
        cost, digest = tools.run_probe("cost", module, data)
        digests.add(digest)
        seconds = float(tools.run_probe("run", module, data, 256)[0])
        rows.append([label, f"{float(cost):.0f}", f"{1000 * seconds:.1f}"])
    if len(digests) != 1:
        raise RuntimeError("the versions of matrix_product.comp give different results")
    return format_table(["16 products of 16x16 halves", "Cost", "lavapipe, ms"], rows)
