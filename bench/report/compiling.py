"""Compile speed through each interface, compared with spirv-opt."""

import functools
import json
import os
import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from report import blocks, shapes
from report.tools import (
    FEATURES,
    NO_CACHE,
    Command,
    Tools,
    format_table,
    measure_cpu_seconds,
    measure_peak_bytes,
    run_command,
)

SAMPLE_SIZE = 200
SMALL_MODULE_BYTES = 4096
MIB = 2**20


def filter_lowerable(tools: Tools, modules: list[Path], names: str) -> dict[Path, int]:
    """Maps each module that can be lowered with `names` to its output size."""
    sizes = {}
    output = tools.create_file(".spv")
    for module in modules:
        try:
            measure_cpu_seconds(tools.make_lower_command(module, names, output), runs=1)
            sizes[module] = output.stat().st_size
        except subprocess.CalledProcessError:
            continue
    return sizes


def measure_net_seconds(
    tools: Tools, modules: list[Path], make_commands: list[Callable[[Path], Command]]
) -> list[tuple[float, float]]:
    """For each command: its total time on `modules` without startup, and its mean startup time.

    Startup is the time on an empty shader. Runs are interleaved, so that load affects all equally.
    """
    empty = tools.compile("void main() {}")
    totals, startups = [0.0] * len(make_commands), [0.0] * len(make_commands)
    for module in modules:
        for index, make_command in enumerate(make_commands):
            startups[index] += measure_cpu_seconds(make_command(empty))
            totals[index] += measure_cpu_seconds(make_command(module))
    return [
        (total - startup, startup / len(modules))
        for total, startup in zip(totals, startups, strict=True)
    ]


def sample_modules(modules: Iterable[Path]) -> list[Path]:
    population = sorted(modules)
    return random.Random(1).sample(population, min(SAMPLE_SIZE, len(population)))


def compare_commands(
    tools: Tools, corpus: list[Path], make_commands: dict[str, Callable[[Path], Command]]
) -> str:
    """Times each labelled command on the sampled modules that all of them accept."""

    def is_accepted(module: Path) -> bool:
        return all(
            subprocess.run(list(map(str, make_command(module))), capture_output=True).returncode
            == 0
            for make_command in make_commands.values()
        )

    modules = list(filter(is_accepted, sample_modules(corpus)))
    times = measure_net_seconds(tools, modules, list(make_commands.values()))
    rows = [
        [label, f"{1000 * total / len(modules):.2f}", f"{1000 * startup:.2f}"]
        for label, (total, startup) in zip(make_commands, times, strict=True)
    ]
    return format_table([f"{len(modules)} modules", "Compile, mean ms", "Startup, ms"], rows)


def make_option_command(tools: Tools, option: str, module: Path) -> Command:
    flags = ("--spec-defaults", "--aligned-ranges")
    return [tools.build / "spirv-lower", module, "-o", os.devnull, option, *flags]


def make_option_commands(tools: Tools, *options: str) -> dict[str, Callable[[Path], Command]]:
    return {
        f"`{option}`": functools.partial(make_option_command, tools, option) for option in options
    }


def report_target(tools: Tools, corpus: list[Path], target: str) -> str:
    commands = make_option_commands(tools, "--lower=all", f"--target={target}")
    return compare_commands(tools, corpus, commands)


def report_wgsl(tools: Tools, corpus: list[Path], target: str) -> str:
    commands = make_option_commands(tools, f"--target={target}", "--target=webgpu")
    report = compare_commands(tools, corpus, commands)
    if shutil.which("naga") is None:
        return report
    output = tools.temporary_directory / "null.wgsl"
    output.symlink_to(os.devnull)
    commands["naga"] = lambda module: ["naga", module, output]
    return f"{report}\n\nOn the modules that naga also translates:\n\n" + compare_commands(
        tools, corpus, commands
    )


def report_corpus(tools: Tools, corpus: list[Path]) -> str:
    small = [module for module in corpus if module.stat().st_size < SMALL_MODULE_BYTES]
    startup_times = []
    rows = []
    for label, names, modules in (
        ("nothing", "none", corpus),
        ("int64", "int64", corpus),
        ("all seven features", FEATURES, corpus),
        ("all seven, modules under 4 KiB", FEATURES, small),
    ):
        sizes = filter_lowerable(tools, modules, names)
        if not sizes:
            continue
        growth = [size / module.stat().st_size for module, size in sizes.items()]
        total = sum(sizes.values()) / sum(module.stat().st_size for module in sizes)
        sample = sample_modules(sizes)
        commands: list[Callable[[Path], Command]] = [
            functools.partial(tools.make_lower_command, names=names),
            tools.make_copy_command,
        ]
        (own_seconds, own_startup), (peer_seconds, peer_startup) = measure_net_seconds(
            tools, sample, commands
        )
        startup_times.append((own_startup, peer_startup))
        megabytes = sum(module.stat().st_size for module in sample) / 1e6
        rows.append(
            [
                label,
                len(sizes),
                f"{megabytes / own_seconds:.0f}",
                f"{peer_seconds / own_seconds:.1f}",
            ]
            + [f"{figure:.2f}" for figure in (total, statistics.median(growth), max(growth))]
        )
    header = [
        "Lowering",
        "Modules",
        "MB/s",
        "Times spirv-opt's speed",
        "Size, all",
        "Median",
        "Worst",
    ]
    own_mean, peer_mean = (
        f"{1000 * statistics.fmean(times):.2f} ms" for times in zip(*startup_times, strict=True)
    )
    return (
        f"{format_table(header, rows)}\n\n"
        f"Startup takes {own_mean}; spirv-opt's takes {peer_mean}.\n\n"
        + blocks.report_growth(tools, corpus)
    )


def report_scaling(tools: Tools) -> str:
    rows = []
    for name, (source, flags) in shapes.SHAPES.items():
        small, large = (tools.compile(source(scale), *flags) for scale in (1, 10))
        lowered = tools.lower(large)
        commands = (
            tools.make_lower_command(small, FEATURES),
            tools.make_lower_command(large, FEATURES),
            tools.make_copy_command(lowered),
        )
        rounds = [[measure_cpu_seconds(command, 1) for command in commands] for _ in range(15)]
        seconds: list[float] = [min(times) for times in zip(*rounds, strict=True)]
        size, lowered_size = large.stat().st_size, lowered.stat().st_size
        rows.append(
            [
                name,
                f"{size / MIB:.1f}",
                f"{lowered_size / MIB:.1f}",
                f"{1000 * seconds[1]:.0f}",
                f"{1000 * seconds[2]:.0f}",
                f"{seconds[1] / seconds[0] * 10 * small.stat().st_size / size:.1f}",
                f"{measure_peak_bytes(tools.make_lower_command(large, FEATURES)) / MIB:.0f}",
            ]
        )
    header = ["Shape", "In, MiB", "Out, MiB", "ms", "spirv-opt on the output, ms"]
    return format_table([*header, "Time for 10 times the input", "Peak MiB"], rows)


def measure_api_seconds(tools: Tools, module: Path) -> dict[str, float]:
    """Maps each lowering name to its CPU time."""
    benchmark = tools.build / "bench/compile_benchmark"
    report = run_command(
        [benchmark, "--benchmark_format=json", "--benchmark_min_time=0.05", module]
    )
    runs = json.loads(report)["benchmarks"]
    return {
        run["name"].split("/")[1]: run["cpu_time"] / 1e9
        for run in runs
        if not run.get("error_occurred")
    }


def measure_batch_seconds(tools: Tools, modules: list[Path]) -> tuple[float, float]:
    """Wall-clock time for each module, on one thread and on two, in alternating rounds."""
    directory, output = (
        tools.temporary_directory / "batch",
        tools.temporary_directory / "batch-output",
    )
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir()
    for index, module in enumerate(modules):
        shutil.copy(module, directory / f"{index}.spv")

    def measure_once(threads: int) -> float:
        shutil.rmtree(output, ignore_errors=True)
        start = time.perf_counter()
        measure_cpu_seconds(
            [tools.build / "spirv-lower", directory, "--out-dir", output, "-j", threads], runs=1
        )
        return (time.perf_counter() - start) / len(modules)

    serial, parallel = zip(*((measure_once(1), measure_once(2)) for _ in range(7)), strict=True)
    return min(serial), min(parallel)


def report_interfaces(tools: Tools, corpus: list[Path]) -> str:
    inputs = {
        "small": tools.compile(shapes.generate_small()),
        "generated": tools.compile(shapes.generate_long_function(10)),
    }
    if corpus:
        by_size = sorted(corpus, key=lambda module: -module.stat().st_size)
        inputs["largest real"] = next(
            module for module in by_size if filter_lowerable(tools, [module], FEATURES)
        )
    rows = []
    for label, module in inputs.items():
        api = measure_api_seconds(tools, module)
        slowest = max(api.keys() - {"features"}, key=api.__getitem__)
        copies = max(8, min(2000, 20_000_000 // module.stat().st_size))
        serial, parallel = measure_batch_seconds(tools, [module] * copies)
        seconds = (
            api["none"],
            api["features"],
            measure_cpu_seconds(tools.make_lower_command(module, FEATURES), 10),
            serial,
        )
        rows.append(
            [f"{label}, {module.stat().st_size // 1024} KiB", *(f"{1000 * s:.2f}" for s in seconds)]
            + [f"{serial / parallel:.2f}", f"{slowest} {1000 * api[slowest]:.2f}"]
        )
    header = [
        "Input",
        "API, nothing",
        "API",
        "Command",
        "Batch",
        "Two-thread speedup",
        "Slowest lowering",
    ]
    if not corpus:
        return format_table(header, rows)
    modules = list(filter_lowerable(tools, corpus, FEATURES))
    serial, parallel = measure_batch_seconds(tools, modules)
    return (
        f"{format_table(header, rows)}\n\nA batch of the {len(modules)} real modules takes "
        f"{serial * len(modules):.2f} s on one thread, "
        f"and two are {serial / parallel:.2f} times as fast."
    )


def report_layer(tools: Tools) -> str:
    data = tools.create_file(".bin", bytes(4096))
    layer = {
        "VK_LAYER_PATH": str(tools.build / "layer"),
        "VK_INSTANCE_LAYERS": "VK_LAYER_SPVLOWER_emulation",
        **NO_CACHE,
    }
    rows = []
    for source in (shapes.generate_small(), shapes.generate_medium()):
        module = tools.compile(source)
        configurations = (
            (module, NO_CACHE),
            (module, layer),
            (tools.lower(module), NO_CACHE),
            (module, {**layer, "VK_SPVLOWER_EMULATION_FORCE": FEATURES}),
        )
        seconds = [
            min(float(tools.run_probe("create", variant, data, 1, **env)[0]) for _ in range(9))
            for variant, env in configurations
        ]
        rows.append([f"{module.stat().st_size // 1024} KiB", *(f"{1000 * s:.2f}" for s in seconds)])
    return format_table(
        ["Input", "Native", "Layer, idle", "Lowered beforehand", "Layer, lowering"], rows
    )
