"""Writes rules as C++ tables, with their commuted forms."""

import itertools
from dataclasses import replace

from rules.model import Definitions, Rule, RuleError, Slot, Term, format_set

MAX_VARIABLES = 8
MAX_SLOTS = 12
WIDTHS = {"Int": {8, 16, 32, 64}, "Float": {16, 32, 64}, "Bool": {1}}


def collect_slots(term: Term) -> list[Slot]:
    roots = (node.slot.find_root() for node in term.walk() if node.slot)
    return list({id(root): root for root in roots}.values())


class TableWriter:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.terms: dict[str, int] = {}
        self.rules: dict[str, list[str]] = {}

    def get_commuted_forms(self, term: Term) -> list[Term]:
        if term.kind != "Operation":
            return [term]
        orders = [term.operands]
        # The builder keeps a constant operand on the right.
        if self.definitions.operations[term.name].commutative:
            orders = [
                order for order in (term.operands, term.operands[::-1]) if not order[0].is_number()
            ]
        forms = [
            replace(term, operands=operands)
            for order in orders
            for operands in itertools.product(*map(self.get_commuted_forms, order))
        ]
        return list(dict.fromkeys(forms))

    def add_rule(self, rule: Rule) -> None:
        matched = collect_slots(rule.pattern)
        slots = matched + [
            slot
            for slot in collect_slots(rule.result)
            if all(slot is not other for other in matched)
        ]
        variables = list(
            dict.fromkeys(term.variable for term in rule.pattern.walk() if term.variable)
        )
        if len(slots) > MAX_SLOTS or len(variables) > MAX_VARIABLES:
            raise RuleError(
                f"the rule has {len(variables)} variables and {len(slots)} types; "
                f"the limits are {MAX_VARIABLES} and {MAX_SLOTS}"
            )

        def intern_term(term: Term) -> int:
            slot = next(
                (i for i, root in enumerate(slots) if term.slot and root is term.slot.find_root()),
                0,
            )
            variable = variables.index(term.variable) if term.variable else "Term::kNoVariable"
            operands = ", ".join(str(intern_term(operand)) for operand in term.operands)
            row = (
                f"{{Term::k{term.kind}, {slot}, {variable}, {len(term.operands)}, "
                f"Op::{term.name or 'Nop'}, {{{operands}}}, {term.value}U}}"
            )
            return self.terms.setdefault(row, len(self.terms))

        forms = self.get_commuted_forms(rule.pattern)
        if any(slot.is_scalar and slot.has_components for slot in slots):
            for slot in slots:
                slot.is_scalar = True
        # A slot that may be of several kinds, as Select's operands may, gives a rule for each.
        for kinds in itertools.product(*(sorted(slot.kinds) for slot in slots)):
            types = [
                self.format_slot(slot, kind, index < len(matched))
                for index, (slot, kind) in enumerate(zip(slots, kinds, strict=True))
            ]
            for index, form in enumerate(forms):
                fields = [
                    intern_term(form),
                    intern_term(rule.result),
                    intern_term(rule.condition) if rule.condition else "Rule::kNoCondition",
                    rule.line,
                    str(rule.inexact).lower(),
                    str(index > 0).lower(),
                    " | ".join(rule.required_lowerings) or 0,
                    " | ".join(rule.excluded_lowerings) or 0,
                    len(slots),
                    "{{" + ", ".join(types) + "}}",
                ]
                self.rules.setdefault(form.name, []).append("{" + ", ".join(map(str, fields)) + "}")

    @staticmethod
    def format_slot(slot: Slot, kind: str, matched: bool) -> str:
        widths = slot.widths & WIDTHS[kind]
        if not matched and len(widths) > 1:
            widths &= {32}  # A new shift count, offset or length.
        if not widths:
            raise RuleError(f"no {kind} type has width {format_set(slot.widths)}")
        return f"{{Scalar::k{kind}, {sum(widths)}, {str(slot.is_scalar).lower()}}}"

    def format_tables(self) -> str:
        rules = itertools.chain.from_iterable(self.rules.values())
        return (
            "constexpr Term kTerms[] = {\n" + ",\n".join(self.terms) + "};\n"
            "constexpr Rule kRules[] = {\n" + ",\n".join(rules) + "};\n"
        )
