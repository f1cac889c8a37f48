"""The parsed form of a rule, and the operations and lowerings that the .def files define."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


class RuleError(Exception):
    """An error in the rule being compiled."""


@dataclass(frozen=True)
class Operation:
    arity: int
    signature: str
    commutative: bool


@dataclass(frozen=True)
class Definitions:
    operations: dict[str, Operation]
    lowerings: dict[str, str]  # Maps the name in a rule to the C++ constant.

    @staticmethod
    def read(source_directory: Path) -> "Definitions":
        ops = re.findall(
            r"^OP\((\w+), (\d), (\w+), (.*)\)", (source_directory / "ir/ops.def").read_text(), re.M
        )
        names = re.findall(
            r'^LOWERING\((\w+), "([\w-]+)"',
            (source_directory / "target/lowerings.def").read_text(),
            re.M,
        )
        return Definitions(
            {
                name: Operation(int(arity), kind, "kCommutative" in traits)
                for name, arity, kind, traits in ops
            },
            {name.replace("-", "_"): constant for constant, name in names},
        )


def format_set(values: set[str] | set[int]) -> str:
    return "/".join(map(str, sorted(values)))


@dataclass
class Slot:
    """A type that is still being inferred: the kinds and widths that it may have."""

    kinds: set[str]
    widths: set[int] = field(default_factory=lambda: {1, 8, 16, 32, 64})
    is_scalar: bool = False  # The type of a bit field's offset or length.
    has_components: bool = False  # Has the component count of the rule's root.
    parent: "Slot | None" = None

    def find_root(self) -> "Slot":
        return self.parent.find_root() if self.parent else self

    def unify(self, other: "Slot") -> None:
        root, other_root = self.find_root(), other.find_root()
        if root is other_root:
            return
        if not root.kinds & other_root.kinds:
            raise RuleError(
                f"type mismatch: {format_set(root.kinds)} and {format_set(other_root.kinds)}"
            )
        if not root.widths & other_root.widths:
            raise RuleError(
                f"width mismatch: {format_set(root.widths)} and {format_set(other_root.widths)}"
            )
        root.kinds &= other_root.kinds
        root.widths &= other_root.widths
        root.is_scalar |= other_root.is_scalar
        root.has_components |= other_root.has_components
        other_root.parent = root


@dataclass(frozen=True)
class Term:
    kind: str  # As in rule_table.hpp, without the "k".
    name: str = ""  # Of the operation.
    variable: str = ""
    operands: tuple["Term", ...] = ()
    value: int = 0
    slot: Slot | None = field(default=None, compare=False)

    def walk(self) -> Iterator["Term"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def is_number(self) -> bool:
        return self.kind not in ("Operation", "Variable")

    def is_foldable(self) -> bool:
        """Whether it is an operation whose operands are all constants."""
        return self.kind == "Operation" and all(operand.is_number() for operand in self.operands)


@dataclass
class Rule:
    line: int
    inexact: bool
    pattern: Term
    result: Term
    condition: Term | None
    required_lowerings: list[str]
    excluded_lowerings: list[str]
