"""Parses one rule and infers its types. Rules use Python's expression syntax."""

import ast
import re
import struct
from dataclasses import replace

from rules.model import Definitions, Rule, RuleError, Slot, Term

CONSTANT_PREFIX = "constant_"
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "IAdd",
    ast.Sub: "ISub",
    ast.Mult: "IMul",
    ast.BitAnd: "BitwiseAnd",
    ast.BitOr: "BitwiseOr",
    ast.BitXor: "BitwiseXor",
    ast.LShift: "ShiftLeftLogical",
    ast.RShift: "ShiftRightLogical",
    ast.USub: "SNegate",
    ast.Invert: "Not",
    ast.Not: "LogicalNot",
    ast.And: "LogicalAnd",
    ast.Or: "LogicalOr",
    ast.Eq: "IEqual",
    ast.NotEq: "INotEqual",
    ast.Lt: "ULessThan",
    ast.LtE: "ULessThanEqual",
    ast.Gt: "UGreaterThan",
    ast.GtE: "UGreaterThanEqual",
}
FUNCTIONS = {"log2": ("GlslFindUMsb", 1), "popcount": ("BitCount", 1), "min": ("GlslUMin", 2)}
QUERIES = {"bits": "Width", "known": "Known", "signs": "Signs"}

# For each signature: the result's slot, then the operands'; the last repeats. Equal letters are one
# slot: i and j integers, f and g floats, b bool, a anything, s an integer scalar of its own.
SIGNATURES = {
    "IntArithmetic": "ii",
    "Shift": "iij",
    "BitField": "iiss",
    "IntCompare": "bi",
    "Logic": "bb",
    "Select": "abaa",
    "FloatArithmetic": "ff",
    "Ldexp": "ffi",
    "FloatCompare": "bf",
    "IntToInt": "ij",
    "IntToFloat": "fi",
    "FloatToInt": "if",
    "FloatToFloat": "fg",
}
KINDS = {"i": "Int", "j": "Int", "s": "Int", "f": "Float", "g": "Float", "b": "Bool"}


def make_slot(letter: str) -> Slot:
    kinds = {KINDS[letter]} if letter in KINDS else {"Int", "Float", "Bool"}
    return Slot(kinds, is_scalar=letter == "s", has_components=letter != "s")


def make_integer(value: int) -> Term:
    if not -(2**63) <= value < 2**64:
        raise RuleError(f"{value} does not fit 64 bits")
    return Term("Integer", value=value % 2**64)


def make_compute(name: str, *operands: Term) -> Term:
    return Term("Compute", name, operands=operands)


def is_constant_name(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id.startswith(CONSTANT_PREFIX)


def format_node(node: ast.expr) -> str:
    """The node in rule syntax, in quotes."""
    text = ast.unparse(node).replace(CONSTANT_PREFIX, "$")
    return "'" + re.sub(r"\[(\d+)\]", r"@\1", text) + "'"


def parse_expression(text: str) -> ast.expr:
    text = re.sub(r"(\w+)@(\d+)\(", r"\1[\2](", text.replace("$", CONSTANT_PREFIX))
    try:
        body = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise RuleError(error.args[0]) from error
    if any(isinstance(node, ast.keyword) for node in ast.walk(body)):
        raise RuleError("operands have no keywords")
    return body


class RuleParser:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.variables: dict[str, Slot] = {}
        self.named_operations: set[str] = set()
        self.in_pattern = True

    def parse(self, text: str, line: int) -> Rule:
        parts = re.fullmatch(r"(~?)(.+?)=>(.+?)(?:\sif\s(.+))?", text)
        if not parts:
            raise RuleError("a rule is PATTERN => RESULT, or PATTERN => RESULT if CONDITION")
        root = make_slot("a")
        pattern = self.parse_value(parse_expression(parts[2]), root)
        if pattern.kind != "Operation" or pattern.variable:
            raise RuleError("a pattern starts with an operation")
        self.in_pattern = False
        rule = Rule(
            line,
            bool(parts[1]),
            pattern,
            self.parse_value(parse_expression(parts[3]), root),
            None,
            [],
            [],
        )
        if parts[4]:
            self.add_condition(rule, parse_expression(parts[4]))
        return rule

    def add_condition(self, rule: Rule, node: ast.expr) -> None:
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
            for part in node.values:
                self.add_condition(rule, part)
        elif option := re.fullmatch(r"(not )?target\.(\w+)", ast.unparse(node)):
            if option[2] not in self.definitions.lowerings:
                raise RuleError(f"a target has no option '{option[2]}'")
            (rule.excluded_lowerings if option[1] else rule.required_lowerings).append(
                self.definitions.lowerings[option[2]]
            )
        else:
            test = self.parse_predicate(node)
            rule.condition = (
                make_compute("LogicalAnd", rule.condition, test) if rule.condition else test
            )

    def parse_predicate(self, node: ast.expr) -> Term:
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            return self.apply_operator(
                node.ops[0], self.parse_number(node.left), self.parse_number(node.comparators[0])
            )
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.apply_operator(node.op, self.parse_predicate(node.operand))
        if isinstance(node, ast.BoolOp):
            first, *rest = [self.parse_predicate(part) for part in node.values]
            for term in rest:
                first = self.apply_operator(node.op, first, term)
            return first
        raise RuleError(f"{format_node(node)} is not a comparison")

    @staticmethod
    def apply_operator(symbol: ast.AST, *operands: Term) -> Term:
        if type(symbol) not in OPERATORS:
            raise RuleError(f"there is no operator {type(symbol).__name__}")
        return make_compute(OPERATORS[type(symbol)], *operands)

    def get_bound_name(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Name) or node.id not in self.variables:
            raise RuleError(f"the pattern has no {format_node(node)}")
        return node.id

    def parse_number(self, node: ast.expr) -> Term:
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            return make_integer(node.value)
        if is_constant_name(node):
            return Term("Constant", variable=self.get_bound_name(node))
        if isinstance(node, ast.BinOp):
            return self.apply_operator(
                node.op, self.parse_number(node.left), self.parse_number(node.right)
            )
        if isinstance(node, ast.UnaryOp):
            return self.apply_operator(node.op, self.parse_number(node.operand))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            name, count = node.func.id, len(node.args)
            if name in FUNCTIONS and FUNCTIONS[name][1] == count:
                return make_compute(FUNCTIONS[name][0], *map(self.parse_number, node.args))
            if name in QUERIES and count == 1:
                return Term(QUERIES[name], variable=self.get_bound_name(node.args[0]))
            if name == "ones" and count == 1:
                width = Term("Width", variable=self.get_bound_name(node.args[0]))
                return make_compute(
                    "ShiftRightLogical",
                    make_integer(-1),
                    make_compute("ISub", make_integer(64), width),
                )
        raise RuleError(f"{format_node(node)} is not a known operation or a number")

    def parse_value(self, node: ast.expr, slot: Slot) -> Term:
        if isinstance(node, ast.NamedExpr) and self.in_pattern:
            is_new = node.target.id not in self.variables
            if not is_new or is_constant_name(node.target) or not isinstance(node.value, ast.Call):
                raise RuleError("':=' gives a new name to an operation")
            self.variables[node.target.id] = slot
            self.named_operations.add(node.target.id)
            return replace(self.parse_value(node.value, slot), variable=node.target.id)
        if isinstance(node, ast.Call) and ast.unparse(node.func)[0].isupper():
            return self.parse_operation(node, slot)
        if isinstance(node, ast.Name) and node.id in ("true", "false"):
            slot.unify(make_slot("b"))
            return Term("Integer", value=int(node.id == "true"), slot=slot)
        if isinstance(node, ast.Name):
            return self.parse_variable(node, slot)
        if literal := re.fullmatch(r"-?\d+(\.\d+)?", ast.unparse(node)):
            slot.unify(Slot({"Float" if literal[1] else "Int"}))
            if not literal[1]:
                return replace(make_integer(int(literal[0])), slot=slot)
            return Term(
                "Float",
                value=int.from_bytes(struct.pack(">d", float(literal[0])), "big"),
                slot=slot,
            )
        if self.in_pattern:
            raise RuleError(f"a pattern cannot compute {format_node(node)}")
        slot.unify(Slot({"Int"}))
        return replace(self.parse_number(node), slot=slot)

    def parse_variable(self, node: ast.Name, slot: Slot) -> Term:
        if self.in_pattern:
            self.variables.setdefault(node.id, slot)
        name = self.get_bound_name(node)
        if name in self.named_operations:
            raise RuleError(
                f"'{name}' names an operation, which only bits(), known() and signs() accept"
            )
        if is_constant_name(node):
            # An integer constant is a number, which converts to any width.
            if "Int" not in self.variables[name].find_root().kinds:
                slot.unify(self.variables[name])
            return Term("Constant", variable=name, slot=slot)
        slot.unify(self.variables[name])
        return Term("Variable", variable=name, slot=slot)

    def parse_operation(self, node: ast.Call, slot: Slot) -> Term:
        name, _, width = ast.unparse(node.func).rstrip("]").partition("[")
        operation = self.definitions.operations.get(name)
        if not operation or operation.signature not in SIGNATURES:
            raise RuleError(f"unknown component-wise operation '{name}'")
        if len(node.args) != operation.arity:
            raise RuleError(f"{name} takes {operation.arity} operands, not {len(node.args)}")
        letters = "iiiss" if name == "BitFieldInsert" else SIGNATURES[operation.signature]
        slots = {letter: make_slot(letter) for letter in letters}
        slot.unify(slots[letters[0]])
        operand_slots = [
            make_slot("s") if letter == "s" else slots[letter]
            for letter in letters[1:].ljust(operation.arity, letters[-1])
        ]
        if width:
            if width not in ("8", "16", "32", "64"):
                raise RuleError(f"invalid width {width}; expected 8, 16, 32 or 64")
            sized = operand_slots[0] if operation.signature.endswith("Compare") else slot
            sized.unify(Slot({"Int", "Float"}, {int(width)}))
        operands = tuple(map(self.parse_value, node.args, operand_slots))
        term = Term("Operation", name, operands=operands, slot=slot)
        if self.in_pattern and term.is_foldable():
            raise RuleError("an operation on constants alone is folded before any rule")
        return term
