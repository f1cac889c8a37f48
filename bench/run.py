"""Runs the benchmarks, and writes their results and chart into docs/performance.md."""

import argparse
import functools
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from report import compiling, emitted, pipelines
from report.chart import render_cost_chart
from report.tools import BENCH_DIRECTORY, Tools

DOCS_DIRECTORY = BENCH_DIRECTORY.parent / "docs"
DRIVERS = ("lavapipe", "swiftshader", "radv")


def describe_machine(tools: Tools) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    version = subprocess.check_output([tools.spirv_opt, "--version"], stderr=subprocess.STDOUT)
    peer = " ".join(version.decode().split()[:2])
    processor = model[1] if model else platform.machine()
    return f"Measured on {os.cpu_count()} cores of an {processor}, compared with {peer}."


def get_sections(tools: Tools, corpus: list[Path], target: str) -> dict[str, Callable[[], str]]:
    costs = functools.cache(lambda: emitted.measure_operations(tools))

    def report_operations() -> str:
        (DOCS_DIRECTORY / "images/operation-costs.svg").write_text(render_cost_chart(costs()))
        return emitted.report_operations(costs())

    sections = {
        "machine": lambda: describe_machine(tools),
        "operations": report_operations,
        "kernels": lambda: emitted.report_kernels(tools, costs(), 256),
        "fp64": lambda: pipelines.report_fp64_modes(tools),
        "narrow": lambda: pipelines.report_narrow_kernels(tools),
        "matrices": lambda: pipelines.report_matrix_product(tools),
        "pipelines": lambda: pipelines.report_pipelines(tools),
        "scaling": lambda: compiling.report_scaling(tools),
        "interfaces": lambda: compiling.report_interfaces(tools, corpus),
        "layer": lambda: compiling.report_layer(tools),
    }
    if "SPVLOWER_TEST_DRIVER" in os.environ:
        return {"gpu": lambda: emitted.report_kernels(tools, costs(), 16384)}
    if corpus:
        sections["corpus"] = lambda: compiling.report_corpus(tools, corpus)
        sections["target"] = lambda: compiling.report_target(tools, corpus, target)
        sections["wgsl"] = lambda: compiling.report_wgsl(tools, corpus, target)
    return sections


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--build", "--glslang", "--spirv-opt", *(f"--{name}" for name in DRIVERS)):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--corpus", type=Path, help="a directory of real modules")
    parser.add_argument("--target", default="android-2022")
    parser.add_argument("only", nargs="*", help="sections to measure; all by default")
    arguments = parser.parse_args()
    corpus = sorted(arguments.corpus.rglob("*.spv")) if arguments.corpus else []
    page = DOCS_DIRECTORY / "performance.md"
    with tempfile.TemporaryDirectory() as temporary_directory:
        tools = Tools(
            arguments.build.resolve(),
            arguments.glslang,
            arguments.spirv_opt,
            {name: getattr(arguments, name) for name in DRIVERS},
            Path(temporary_directory),
        )
        for name, measure in get_sections(tools, corpus, arguments.target).items():
            if arguments.only and name not in arguments.only:
                continue
            results = measure()
            print(f"{name}\n{results}\n", flush=True)
            before, start, rest = page.read_text().partition(f"<!-- {name} -->\n")
            if not start:
                print(f"warning: {page} has no marker <!-- {name} -->", file=sys.stderr)
                continue
            page.write_text(f"{before}{start}{results}\n{rest[rest.index('<!-- end -->') :]}")


if __name__ == "__main__":
    main()
