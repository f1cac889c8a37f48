"""Rewriting terminates if every rule reduces the total weight of the operations in a tree.

A variable stands for a tree of any weight, so a result may not use it more often than the pattern.
An operation on constants has weight 0: the matcher abandons a rule if it does not fold.
"""

from collections import Counter

from rules.model import Rule, RuleError, Term

# A rule may replace an operation by one of lower weight. Any two operations outweigh any one.
DEFAULT_WEIGHT = 11
WEIGHTS = {
    "IAdd": 10,
    "SNegate": 9,
    "FNegate": 9,
    "BitwiseAnd": 9,
    "ShiftLeftLogical": 10,
    "ShiftRightLogical": 9,
    "ShiftRightArithmetic": 10,
    "UConvert": 10,
    "FMul": 10,
    "LogicalNot": 10,
}


def get_weight(term: Term) -> int:
    if term.kind != "Operation" or term.is_foldable():
        return 0
    return WEIGHTS.get(term.name, DEFAULT_WEIGHT) + sum(map(get_weight, term.operands))


def count_variable_uses(term: Term) -> Counter[str]:
    return Counter(node.variable for node in term.walk() if node.kind == "Variable")


def check_termination(rule: Rule) -> None:
    if get_weight(rule.result) >= get_weight(rule.pattern):
        raise RuleError("the rule could loop: its result is not simpler than its pattern")
    if repeated := count_variable_uses(rule.result) - count_variable_uses(rule.pattern):
        raise RuleError(f"the rule could loop: it repeats '{min(repeated)}'")
