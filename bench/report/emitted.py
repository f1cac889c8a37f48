"""The cost of emitted code: single operations compared with Mesa's, and whole kernels."""

import csv
import random
import re
import statistics
import struct
from dataclasses import dataclass
from pathlib import Path

from report.tools import BENCH_DIRECTORY, Tools, format_table

# Below this, Mesa's cost is near the minimum, and a ratio is not informative.
MIN_COMPARED_COST = 20
ROUNDS = 64  # As in kernels/prelude.glsl.

# How a value of each type is read from a uvec2, and written as one.
READ = {
    "u64": "pack64({})",
    "s64": "int64_t(pack64({}))",
    "f64": "packDouble2x32({})",
    "u32": "{}.x",
    "count": "{}.x",
    "s32": "int({}.x)",
    "f32": "uintBitsToFloat({}.x)",
}
WRITE = {
    "u64": "unpack32({})",
    "s64": "unpack32(uint64_t({}))",
    "f64": "unpackDouble2x32({})",
    "s32": "uvec2({}, 0)",
    "f32": "uvec2(floatBitsToUint({}), 0)",
    "bool": "uvec2({} ? 1 : 0, 0)",
}


@dataclass(frozen=True)
class OperationCost:
    name: str
    lowered: float
    mesa: float


def make_typical_operand(kind: str, rng: random.Random) -> bytes:
    """`u64:20` has exactly 20 bits, and `+f64` is positive."""
    name, _, bits = kind.lstrip("+").partition(":")
    sign = 1 if kind[0] in "+uc" else rng.choice((1, -1))
    if name[0] == "f":
        value = sign * (1 + rng.random()) * 2 ** rng.randint(6, 14)
        return struct.pack("<d" if name == "f64" else "<f4x", value)
    if name == "count":
        return struct.pack("<q", rng.randrange(64))
    size = int(bits) if bits else int(name[1:]) - 1
    return struct.pack("<q", sign * rng.randrange(2 ** (size - 1), 2**size))


def read_prelude() -> str:
    return (BENCH_DIRECTORY / "kernels/prelude.glsl").read_text()


def measure_operations(tools: Tools) -> list[OperationCost]:
    rng = random.Random(1)
    costs = []
    with (BENCH_DIRECTORY / "operations.tsv").open() as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            *operands, result = row["types"].split()
            reads = [
                READ[kind.lstrip("+").partition(":")[0]].format(
                    f"src[{len(operands)} * ID + {index}]"
                )
                for index, kind in enumerate(operands)
            ]
            written = WRITE[result].format(row["expression"].format(*reads))
            module = tools.compile(
                f"{read_prelude()}\n"
                "layout(binding = 0) readonly buffer Source { uvec2 src[]; };\n"
                f"void main() {{ precise uvec2 r = {written}; dst[ID] = uvec4(r, 0, 0); }}"
            )
            data = b"".join(make_typical_operand(kind, rng) for _ in range(64) for kind in operands)
            cost = tools.run_probe("cost", tools.lower(module), tools.create_file(".bin", data))[0]
            costs.append(OperationCost(row["name"], float(cost), float(row["mesa"])))
    return costs


def report_operations(costs: list[OperationCost]) -> str:
    costly = [cost for cost in costs if cost.mesa >= MIN_COMPARED_COST]
    mean = statistics.geometric_mean(cost.lowered / cost.mesa for cost in costly)
    pairs = [(cost.name, f"{cost.lowered:.0f}", f"{cost.mesa:.0f}") for cost in costs]
    half = (len(pairs) + 1) // 2
    rows = [
        left + right
        for left, right in zip(pairs[:half], [*pairs[half:], ("", "", "")], strict=False)
    ]
    return (
        f"Over the {len(costly)} operations that cost Mesa {MIN_COMPARED_COST} or more, "
        f"the geometric mean is **{mean:.2f} of Mesa's cost**.\n\n"
        + format_table(["Operation", "Ours", "Mesa"] * 2, rows)
    )


def compile_kernel_variants(tools: Tools, source: str) -> dict[str, Path]:
    native = tools.compile(read_prelude() + source)
    modules = {"native": tools.lower(native, "none"), "lowered": tools.lower(native)}
    if "MANUAL" in source:
        # Its helper functions are inlined, as a driver would.
        modules["manual"] = tools.optimize(
            tools.compile(f"#define MANUAL\n{read_prelude()}{source}")
        )
    return modules


def format_fusion_savings(
    source: str, cost: dict[str, float], operation_costs: dict[str, float]
) -> list[str]:
    """Returns the cost of a round if each operation were lowered in isolation, and the saving."""
    counted = re.findall(r"(\d+) (f\w+)", "".join(re.findall(r"// operations:.*", source)))
    if not counted:
        return ["", ""]
    isolated_cost = sum(int(count) * operation_costs[name] for count, name in counted)
    native = sum(int(count) * (4 if name in ("fdiv", "fsqrt") else 1) for count, name in counted)
    unfused_cost = cost["native"] - native + isolated_cost
    return [f"{unfused_cost:.1f}", f"{max(unfused_cost - cost['lowered'], 0) / isolated_cost:.0%}"]


def report_kernels(tools: Tools, operations: list[OperationCost], groups: int) -> str:
    operation_costs = {cost.name: cost.lowered for cost in operations}
    data = tools.create_file(".bin", random.Random(1).randbytes(1 << 16))
    rows = []
    device = ""
    for kernel in sorted((BENCH_DIRECTORY / "kernels").glob("*.comp")):
        source = kernel.read_text()
        modules = compile_kernel_variants(tools, source)
        runs = {
            name: tools.run_probe("run", module, data, groups) for name, module in modules.items()
        }
        if len({run[1] for run in runs.values()}) != 1:
            raise RuntimeError(f"the versions of {kernel.name} give different results")
        device = " ".join(runs["native"][2:])
        cost = {
            name: float(tools.run_probe("cost", module, data)[0]) / ROUNDS
            for name, module in modules.items()
        }
        milliseconds = {name: f"{1000 * float(run[0]):.2f}" for name, run in runs.items()}
        rows.append(
            [
                kernel.stem,
                f"{cost['lowered']:.1f}",
                f"{cost['manual']:.1f}" if "manual" in cost else "",
                *format_fusion_savings(source, cost, operation_costs),
            ]
            + [milliseconds.get(name, "") for name in ("native", "lowered", "manual")]
        )
    header = [
        "Kernel",
        "Cost per round",
        "Manual",
        "In isolation",
        "Saved",
        "Native ms",
        "Lowered ms",
        "Manual ms",
    ]
    return f"Times are for {groups} workgroups on {device}.\n\n{format_table(header, rows)}"
