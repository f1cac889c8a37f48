"""Turns vk.xml and the SPIR-V grammar into the tables that src/target/registry.cpp includes.

Usage: generate_vulkan_registry.py VK_XML GRAMMAR_DIR OUTPUT_FILE
"""

import json
import re
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

# The properties that are bit masks, by the enum of their bits.
MASK_PROPERTIES = {
    "VkSubgroupFeatureFlagBits": "subgroupSupportedOperations",
    "VkShaderStageFlagBits": "subgroupSupportedStages",
}

# Operand kinds that have a fixed number in registry.hpp.
FIXED_KINDS = ["Decoration", "BuiltIn"]

# The grammar names these, but a module can need them without any operation or operand that does.
HAS_IMPLICIT_USES = re.compile(
    r"(?!RawAccessChainsNV|SPV_NV_raw_access_chains).*(NV|ARM|QCOM|AMDX?|HUAWEI|INTEL)(_.*)?"
    r"|Shader|Matrix|VariablePointers.*|LongVectorEXT|Shader64BitIndexingEXT|Int64ImageEXT"
    r"|SPV_KHR_variable_pointers|SPV_(KHR|EXT)_physical_storage_buffer"
)


class StringPool:
    """Strings are offsets into one array, so that loading the program relocates nothing."""

    def __init__(self) -> None:
        self.offsets: dict[str, int] = {}
        self.size = 0

    def intern(self, *names: str) -> int:
        """Returns the offset of the distinct `names`, separated by spaces."""
        text = " ".join(dict.fromkeys(names))
        if text not in self.offsets:
            self.offsets[text] = self.size
            self.size += len(text) + 1
        return self.offsets[text]

    def format_definition(self) -> str:
        literals = "\n".join(f'"{text}\\0"' for text in self.offsets)
        return f"constexpr char kRegistryStrings[] =\n{literals};\n"


def get_enable_name(enable: ElementTree.Element) -> str:
    """Returns the version, extension, feature, Boolean property or mask bit that `enable` names."""
    if "member" in enable.attrib:
        return enable.attrib["member" if enable.get("value") == "VK_TRUE" else "value"]
    name = enable.get("version") or enable.get("extension") or enable.attrib["feature"]
    return name.replace("VK_API_VERSION", "VK_VERSION")


def read_enables(registry: ElementTree.Element, section: str) -> dict[str, list[str]]:
    return {
        entry.attrib["name"]: [get_enable_name(enable) for enable in entry]
        for entry in registry.findall(f"{section}/*")
    }


def read_mask_bits(registry: ElementTree.Element) -> dict[str, tuple[str, int]]:
    """Returns the property and the value of each bit's name, aliases included.

    VK_SHADER_STAGE_ALL is omitted, as device reports list it if any of its bits is set.
    """
    entries = [
        (enum, MASK_PROPERTIES[name])
        for name in MASK_PROPERTIES
        for enum in [
            *registry.findall(f"enums[@name='{name}']/enum"),
            *registry.findall(f".//require/enum[@extends='{name}']"),
        ]
    ]
    bits = {}
    for enum, member in entries:
        if "bitpos" in enum.attrib:
            bits[enum.attrib["name"]] = (member, 1 << int(enum.attrib["bitpos"]))
    aliases = {e.attrib["name"]: e.attrib["alias"] for e, _ in entries if "alias" in e.attrib}
    return bits | {name: bits[alias] for name, alias in aliases.items() if alias in bits}


def read_extension_features(registry: ElementTree.Element) -> dict[str, list[str]]:
    """Returns the features that each extension guarantees. Older registries record none."""
    guarantees = {
        extension.attrib["name"]: [
            feature.attrib["name"]
            for block in extension.findall("require")
            if "depends" not in block.attrib
            for feature in block.findall("feature")
            if "," not in feature.attrib["name"]  # A list of alternatives.
        ]
        for extension in registry.findall("extensions/extension")
    }
    return {name: features for name, features in guarantees.items() if features}


def read_feature_providers(registry: ElementTree.Element) -> dict[str, list[str]]:
    """Returns the versions, then the extension, of each feature that only one extension defines."""
    promotions = {
        extension.attrib["name"]: extension.attrib["promotedto"]
        for extension in registry.findall("extensions/extension")
        if extension.get("promotedto", "").startswith("VK_VERSION")
    }
    providers: dict[str, set[str]] = {}
    for enable in registry.findall("spirvcapabilities/*/enable[@feature]"):
        names = enable.attrib["requires"].replace("VK_API_VERSION", "VK_VERSION").split(",")
        names += [promotions[name] for name in names if name in promotions]
        providers.setdefault(enable.attrib["feature"], set()).update(names)
    return {
        feature: sorted(names, key=lambda name: (not name.startswith("VK_VERSION"), name))
        for feature, names in providers.items()
        if sum(not name.startswith("VK_VERSION") for name in names) == 1
    }


def read_capabilities(grammar: dict[str, Any]) -> list[dict[str, Any]]:
    (kind,) = (kind for kind in grammar["operand_kinds"] if kind["kind"] == "Capability")
    return list(kind["enumerants"])


def make_capability_rows(
    capabilities: list[dict[str, Any]], enables: dict[str, list[str]], pool: StringPool
) -> list[tuple[object, ...]]:
    # Older grammars list each alias as an enumerant of its own.
    names: dict[int, list[str]] = {}
    entries: dict[int, dict[str, Any]] = {}
    for entry in capabilities:
        names.setdefault(entry["value"], []).extend([entry["enumerant"], *entry.get("aliases", [])])
        entries.setdefault(entry["value"], entry)
    values = {name: value for value, aliases in names.items() for name in aliases}
    rows: list[tuple[object, ...]] = []
    for value, entry in sorted(entries.items()):
        implied = [values[name] for name in entry.get("capabilities", [])]
        version = entry.get("version", "1.0")
        rows.append(
            (
                value,
                pool.intern(names[value][0]),
                pool.intern(*(way for name in names[value] for way in enables.get(name, []))),
                pool.intern(*entry.get("extensions", [])),
                int(version[2:]) if version.startswith("1.") else "kNeverInCore",
                len(implied),
                "{" + ", ".join(map(str, implied)) + "}",
            )
        )
    return rows


def make_use_tables(
    grammar: dict[str, Any], pool: StringPool
) -> dict[str, list[tuple[object, ...]]]:
    """Returns the capabilities and extensions that each opcode and each enumerant needs."""
    kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
    first_names: dict[int, str] = {}
    canonical_names = {}
    for entry in kinds["Capability"]["enumerants"]:
        for name in [entry["enumerant"], *entry.get("aliases", [])]:
            canonical_names[name] = first_names.setdefault(entry["value"], name)

    def get_needs(entry: dict[str, Any]) -> list[str]:
        capabilities = [canonical_names.get(name, name) for name in entry.get("capabilities", [])]
        return [*capabilities, *entry.get("extensions", [])]

    kind_names = list(FIXED_KINDS)
    opcode_needs: dict[int, list[str]] = {}
    operand_rows = set()
    for instruction in grammar["instructions"]:
        opcode_needs.setdefault(instruction["opcode"], []).extend(get_needs(instruction))
        operands = [
            operand["kind"].removeprefix("Id")
            for operand in instruction.get("operands", [])
            if operand["kind"] not in ("IdResult", "IdResultType")
        ]
        for index, name in enumerate(operands):
            enumerants = kinds.get(name, {}).get("enumerants", [])
            if name not in ("Capability", "GroupOperation") and any(map(get_needs, enumerants)):
                kind_names += [] if name in kind_names else [name]
                operand_rows.add((instruction["opcode"], index, kind_names.index(name)))
            if any("parameters" in enumerant for enumerant in enumerants):
                break  # Later operands have no fixed index.

    enumerant_needs: dict[tuple[int, int, int], list[str]] = {}
    for number, name in enumerate(kind_names):
        for entry in kinds[name]["enumerants"]:
            key = (number, int(str(entry["value"]), 0), int(kinds[name]["category"] == "BitEnum"))
            enumerant_needs.setdefault(key, []).extend(get_needs(entry))
    mentioned = {
        name for needs in [*opcode_needs.values(), *enumerant_needs.values()] for name in needs
    }
    for entry in kinds["Capability"]["enumerants"]:
        mentioned.update(entry.get("extensions", []))
    return {
        "OpcodeRow, kOpcodeRows": [
            (opcode, pool.intern(*needs)) for opcode, needs in sorted(opcode_needs.items()) if needs
        ],
        "EnumOperand, kEnumOperandRows": [*sorted(operand_rows)],
        "EnumerantRow, kEnumerantRows": [
            (kind, f"{value}U", is_bit, pool.intern(*needs))
            for (kind, value, is_bit), needs in sorted(enumerant_needs.items())
            if needs
        ],
        "NameRow, kGrammarOnlyRows": [
            (pool.intern(name),)
            for name in sorted(mentioned)
            if not HAS_IMPLICIT_USES.fullmatch(name)
        ],
    }


def main(registry_path: Path, grammar_directory: Path, output_path: Path) -> None:
    registry = ElementTree.parse(registry_path).getroot()
    grammar = json.loads((grammar_directory / "spirv.core.grammar.json").read_text("utf-8"))
    pool = StringPool()

    def make_list_rows(lists: dict[str, list[str]]) -> list[tuple[object, ...]]:
        return [(pool.intern(name), pool.intern(*items)) for name, items in sorted(lists.items())]

    tables: dict[str, list[tuple[object, ...]]] = {
        "CapabilityRow, kCapabilityRows": make_capability_rows(
            read_capabilities(grammar), read_enables(registry, "spirvcapabilities"), pool
        ),
        "NameListRow, kSpirvExtensionRows": make_list_rows(
            read_enables(registry, "spirvextensions")
        ),
        "NameListRow, kExtensionFeatureRows": make_list_rows(read_extension_features(registry)),
        "NameListRow, kFeatureProviderRows": make_list_rows(read_feature_providers(registry)),
        "MaskBitRow, kMaskBitRows": [
            (pool.intern(name), pool.intern(member), f"{bits}U")
            for name, (member, bits) in sorted(read_mask_bits(registry).items())
        ],
        **make_use_tables(grammar, pool),
    }
    text = pool.format_definition()
    for declaration, rows in tables.items():
        row_type, name = declaration.split(", ")
        body = "".join("{" + ", ".join(map(str, row)) + "},\n" for row in rows)
        text += f"constexpr std::array<{row_type}, {len(rows)}> {name}{{{{\n{body}}}}};\n"
    output_path.parent.mkdir(parents=True, exist_ok=True)
    output_path.write_text(text, "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
