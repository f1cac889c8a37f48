"""Generates C++ enums and operand layout tables from the SPIRV-Headers grammar.

Usage: generate_grammar.py GRAMMAR_DIR OUTPUT_DIR
src/spirv/grammar.hpp explains the layout strings.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ENUMS = [
    "BuiltIn",
    "Capability",
    "Decoration",
    "ExecutionMode",
    "ExecutionModel",
    "FPRoundingMode",
    "GroupOperation",
    "MemoryAccess",
    "MemorySemantics",
    "Scope",
    "StorageClass",
]

# The compiler names these, but Debian 12's grammar lacks them. There they get a number that the
# reader never accepts.
RECENT_OPS = [
    "AbortKHR",
    "BufferPointerEXT",
    "CompositeConstructReplicateEXT",
    "ConstantCompositeReplicateEXT",
    "ConstantSizeOfEXT",
    "ConstantStringAMDX",
    "CooperativeMatrixLengthKHR",
    "CooperativeMatrixLoadKHR",
    "CooperativeMatrixMulAddKHR",
    "CooperativeMatrixStoreKHR",
    "ExtInstWithForwardRefsKHR",
    "FDot2MixAcc16VALVE",
    "FDot2MixAcc32VALVE",
    "FDot4MixAcc32VALVE",
    "FmaKHR",
    "FreezeKHR",
    "GraphARM",
    "GraphConstantARM",
    "GraphEndARM",
    "GraphEntryPointARM",
    "GraphInputARM",
    "GraphSetOutputARM",
    "MemberDecorateIdEXT",
    "PoisonKHR",
    "RawAccessChainNV",
    "SpecConstantCompositeReplicateEXT",
    "SpecConstantStringAMDX",
    "TypeBufferEXT",
    "TypeCooperativeMatrixKHR",
    "TypeUntypedPointerKHR",
    "UntypedAccessChainKHR",
    "UntypedArrayLengthKHR",
    "UntypedImageTexelPointerEXT",
    "UntypedInBoundsAccessChainKHR",
    "UntypedInBoundsPtrAccessChainKHR",
    "UntypedPtrAccessChainKHR",
    "UntypedVariableKHR",
]

# The same for enumerants, which keep their registered values.
RECENT_ENUMERANTS = {
    "BuiltIn": {"SamplerHeapEXT": 5122, "ResourceHeapEXT": 5123},
    "Capability": {
        "GraphARM": 4191,
        "UntypedPointersKHR": 4473,
        "DescriptorHeapEXT": 5128,
        "RawAccessChainsNV": 5414,
        "Shader64BitIndexingEXT": 5426,
        "CooperativeMatrixKHR": 6022,
        "FloatControls2": 6029,
    },
    "Decoration": {"ArrayStrideIdEXT": 5124, "OffsetIdEXT": 5125},
    "ExecutionMode": {"FPFastMathDefault": 6028},
}

OPERATION_TABLE = Path(__file__).resolve().parent.parent / "src/ir/ops.def"

# The extended instruction sets that have literal operands, and their grammar files.
SETS_WITH_LITERALS = {
    "DebugInfo": "extinst.debuginfo",
    "OpenCL.DebugInfo.100": "extinst.opencl.debuginfo.100",
    "OpenCL.std": "extinst.opencl.std.100",
}

FIXED_LAYOUTS = {
    "IdResultType": "",
    "IdResult": "",
    "LiteralString": "s",
    "LiteralContextDependentNumber": "l*",
    "PairLiteralIntegerIdRef": "p",
    "PairIdRefLiteralInteger": "q",
    "PairIdRefIdRef": "i",
}


def parse_number(value: int | str) -> int:
    return int(value, 0) if isinstance(value, str) else value


def read_pseudo_ops() -> list[str]:
    return re.findall(r"^OP\((\w+),.*\bkPseudo\b", OPERATION_TABLE.read_text("utf-8"), re.M)


def get_minor_version(instruction: Json) -> str:
    version: str = instruction.get("version", "1.0")
    return "kExtensionOnly" if version == "None" else version.split(".")[1]


class Grammar:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.core = self.load_file("spirv.core")
        self.glsl = self.load_file("extinst.glsl.std.450")
        self.kinds: dict[str, Json] = {kind["kind"]: kind for kind in self.core["operand_kinds"]}
        self.parameterised = [
            name
            for name, kind in self.kinds.items()
            if any("parameters" in entry for entry in kind.get("enumerants", []))
        ]
        self.glsl_base: int = max(entry["opcode"] for entry in self.core["instructions"]) + 1
        self.pseudo_base: int = (
            self.glsl_base + max(entry["opcode"] for entry in self.glsl["instructions"]) + 1
        )

    def load_file(self, stem: str) -> Json:
        grammar: Json = json.loads((self.directory / f"{stem}.grammar.json").read_text("utf-8"))
        return grammar

    def get_layout(self, operands: list[Json]) -> str:
        text = ""
        for operand in operands:
            kind = operand["kind"]
            if kind in FIXED_LAYOUTS:
                text += FIXED_LAYOUTS[kind]
            elif kind in self.parameterised:
                text += chr(ord("A") + self.parameterised.index(kind))
            else:
                text += "i" if kind.startswith("Id") else "l"
            text += operand.get("quantifier", "")
        return text

    def list_operations(self) -> list[tuple[str, int, str, str]]:
        """Each name of each operation, with its number, flags and layout."""
        rows = []
        for entry in self.core["instructions"]:
            operands = entry.get("operands", [])
            kinds = {operand["kind"] for operand in operands}
            has_type, has_result = "IdResultType" in kinds, "IdResult" in kinds
            is_type = has_result and not has_type and entry["opname"].startswith("OpType")
            is_constant = has_type and entry["opname"].startswith(("OpConstant", "OpSpecConstant"))
            properties = (has_type, has_result, True, is_type, is_constant)
            flags = ", ".join([*(str(int(flag)) for flag in properties), get_minor_version(entry)])
            for name in [entry["opname"], *entry.get("aliases", [])]:
                rows.append((name[2:], entry["opcode"], flags, self.get_layout(operands)))
        for entry in self.glsl["instructions"]:
            layout = self.get_layout(entry["operands"])
            opcode = self.glsl_base + entry["opcode"]
            rows.append(("Glsl" + entry["opname"], opcode, "1, 1, 1", layout))
        known = {row[0] for row in rows}
        extra = read_pseudo_ops() + [name for name in RECENT_OPS if name not in known]
        return rows + [(name, self.pseudo_base + n, "1, 1, 0", "") for n, name in enumerate(extra)]


def generate_enums(grammar: Grammar) -> str:
    operations = grammar.list_operations()
    lines = ["#pragma once", "#include <cstdint>", "namespace spvlower {"]
    lines += [
        "enum class Op : uint16_t {",
        *(f"  {row[0]} = {row[1]}," for row in operations),
        "};",
    ]
    lines += [
        f"inline constexpr uint32_t kGlslOpBase = {grammar.glsl_base};",
        f"inline constexpr uint32_t kPseudoOpBase = {grammar.pseudo_base};",
        f"inline constexpr uint32_t kOpCount = {max(row[1] for row in operations) + 1};",
    ]
    for name in ENUMS:
        lines.append(f"enum class {name} : uint32_t {{")
        values = {
            alias: parse_number(entry["value"])
            for entry in grammar.kinds[name]["enumerants"]
            for alias in [entry["enumerant"], *entry.get("aliases", [])]
        }
        values = RECENT_ENUMERANTS.get(name, {}) | values
        lines += [f"  {alias} = {value}U," for alias, value in values.items()]
        lines.append("};")
    return "\n".join([*lines, "}", ""])


def format_id_counts(layout: str) -> str:
    """The least and greatest number of operands at which all are ids."""
    match = re.fullmatch(r"(i*)(i\*)?(?:.[?*])*", layout)
    return f"{len(match[1])}, {255 if match[2] else len(match[1])}" if match else "1, 0"


def format_layout_entry(group_index: int, value: int, layout_offset: int) -> str:
    return f"{{{group_index}, {value}U, {layout_offset}}}"


def generate_tables(grammar: Grammar) -> str:
    """Strings are offsets into entry pool, so that loading the program relocates nothing."""
    pool: dict[str, int] = {}
    size = 0

    def intern_string(text: str) -> int:
        nonlocal size
        if text not in pool:
            pool[text] = size
            size += len(text) + 1
        return pool[text]

    rows = [f"{{{intern_string('')}, 0, 0, 0, 0, 0, 0}}"]
    row_by_opcode: dict[int, int] = {}
    for name, opcode, flags, layout in grammar.list_operations():
        if opcode not in row_by_opcode:
            row_by_opcode[opcode] = len(rows)
            offsets = f"{intern_string(name)}, {intern_string(layout)}"
            rows.append(f"{{{offsets}, {format_id_counts(layout)}, {flags}}}")
    parameters = sorted(
        {
            (
                index,
                parse_number(entry["value"]),
                intern_string(grammar.get_layout(entry.get("parameters", []))),
            )
            for index, name in enumerate(grammar.parameterised)
            for entry in grammar.kinds[name]["enumerants"]
        }
    )
    extended = sorted(
        (index, entry["opcode"], intern_string("il" + layout))
        for index, stem in enumerate(SETS_WITH_LITERALS.values())
        for entry in grammar.load_file(stem)["instructions"]
        if "l" in (layout := grammar.get_layout(entry.get("operands", [])))
    )
    set_names = [str(intern_string(name)) for name in SETS_WITH_LITERALS]
    masks = [int(grammar.kinds[name]["category"] == "BitEnum") for name in grammar.parameterised]
    arrays = {
        "OpSyntax kOpSyntax": rows,
        "uint16_t kSyntaxOfOp": [
            str(row_by_opcode.get(n, 0)) for n in range(max(row_by_opcode) + 1)
        ],
        "LayoutEntry kParameterLayouts": [format_layout_entry(*entry) for entry in parameters],
        "LayoutEntry kExtendedLayouts": [format_layout_entry(*entry) for entry in extended],
        "uint32_t kExtendedSetNames": set_names,
        "bool kIsMask": [str(mask) for mask in masks],
        "char kGrammarStrings": [",".join(str(ord(c)) for c in text + "\0") for text in pool],
    }
    return "".join(
        f"constexpr {name}[] = {{\n" + ",\n".join(items) + "};\n" for name, items in arrays.items()
    )


def main(grammar_directory: Path, output_directory: Path) -> None:
    grammar = Grammar(grammar_directory)
    output_directory.mkdir(parents=True, exist_ok=True)
    (output_directory / "enums.hpp").write_text(generate_enums(grammar), "utf-8")
    (output_directory / "tables.inc").write_text(generate_tables(grammar), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
