"""Detects basic blocks that gain instructions when nothing is lowered."""

from array import array
from pathlib import Path

from report.tools import Tools

EXT_INST_IMPORT, EXT_INST, FUNCTION, LABEL = 11, 12, 54, 248
# OpUndef, OpLine, OpFunctionParameter, OpFunctionEnd, OpVariable, OpPhi and OpNoLine.
NOT_EXECUTED = {1, 8, 55, 56, 59, 245, 317}


def count_block_instructions(module: Path) -> list[list[int]]:
    """Returns the instruction count of each block of each function."""
    words = array("I", module.read_bytes())
    functions: list[list[int]] = []
    debug_sets = set()
    offset = 5
    while offset < len(words):
        opcode, end = words[offset] & 0xFFFF, offset + (words[offset] >> 16)
        if opcode == EXT_INST_IMPORT and b"DebugInfo" in words[offset + 2 : end].tobytes():
            debug_sets.add(words[offset + 1])
        elif opcode == FUNCTION:
            functions.append([])
        elif opcode == LABEL:
            functions[-1].append(0)
        elif functions and functions[-1] and opcode not in NOT_EXECUTED:
            functions[-1][-1] += opcode != EXT_INST or words[offset + 3] not in debug_sets
        offset = end
    return functions


def has_grown(before: Path, after: Path) -> bool:
    """Functions keep their order, but unused ones are removed."""
    old_functions = iter(count_block_instructions(before))
    return not all(
        any(len(old) == len(new) and all(map(int.__le__, new, old)) for old in old_functions)
        for new in count_block_instructions(after)
    )


def report_growth(tools: Tools, corpus: list[Path]) -> str:
    grown = sum(has_grown(module, tools.lower(module, "none")) for module in corpus)
    return (
        f"With nothing lowered, {grown} of the {len(corpus)} modules have a block that has grown."
    )
