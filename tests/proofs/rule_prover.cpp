#include "proofs/rule_prover.hpp"

#include <algorithm>
#include <bit>
#include <iomanip>
#include <optional>
#include <set>
#include <sstream>

#include "ir/module.hpp"
#include "proofs/prover.hpp"
#include "proofs/semantics.hpp"

namespace spvlower::proofs {
namespace {

using z3::expr;

// A slot that only holds counts is proved for all its widths at once, as a number that fits one.
constexpr unsigned kAnyWidth = 0;
using Widths = std::vector<unsigned>;

bool is_count(Op op, size_t position) {
  const OpInfo& info = get_op_info(op);
  return (info.signature == Signature::kShift && position == 1) ||
         (info.signature == Signature::kBitField && position + 2 >= info.arity);
}

bool is_multiplicative(Op op) {
  return op == Op::IMul || op == Op::UMulHigh || op == Op::SMulHigh ||
         (get_op_info(op).signature == Signature::kIntArithmetic && get_op_info(op).has(kMayTrap));
}

// The properties of a rule that determine the widths and case splits of its proof.
struct RuleSummary {
  RuleSummary(std::span<const Term> terms, const Rule& rule) {
    visit(terms, terms[rule.pattern], false);
    visit(terms, terms[rule.result], false);
    if (rule.condition != Rule::kNoCondition) find_powers(terms, terms[rule.condition]);
  }

  void find_powers(std::span<const Term> terms, const Term& term) {
    for (size_t position = 0; position < term.arity; ++position) {
      const Term& operand = terms[term.operands[position]];
      if (term.op == Op::BitCount && operand.kind == Term::kConstant)
        powers.insert(operand.variable);
      find_powers(terms, operand);
    }
  }

  void visit(std::span<const Term> terms, const Term& term, bool as_count) {
    if (!as_count || term.kind == Term::kOperation) computed_slots.insert(term.slot);
    if (term.kind != Term::kOperation) return;
    has_product |= is_multiplicative(term.op);
    for (size_t position = 0; position < term.arity; ++position) {
      const Term& operand = terms[term.operands[position]];
      if (operand.kind == Term::kConstant && position == 1 &&
          get_op_info(term.op).signature == Signature::kShift) {
        counts.insert(operand.variable);
      }
      visit(terms, operand, is_count(term.op, position));
    }
  }

  std::set<unsigned> computed_slots;
  std::set<unsigned> counts;  // The constants that are shift counts,
  std::set<unsigned> powers;  // and those whose set bits the condition counts.
  bool has_product = false;
};

std::vector<Widths> enumerate_widths(const Rule& rule, const RuleSummary& summary) {
  std::vector<Widths> choices{{}};
  for (unsigned slot = 0; slot < rule.slot_count; ++slot) {
    const unsigned allowed = rule.slots[slot].widths;
    const bool is_open = !summary.computed_slots.contains(slot) && !std::has_single_bit(allowed);
    std::vector<Widths> extended;
    for (const unsigned width : {kAnyWidth, 1U, 8U, 16U, 32U, 64U}) {
      if (is_open ? width != kAnyWidth : (allowed & width) == 0) continue;
      for (const Widths& choice : choices) extended.emplace_back(choice).push_back(width);
    }
    choices = std::move(extended);
  }
  return choices;
}

// One form of a rule at one choice of widths, read as src/rewrite/rules.cpp reads it. Components do
// not affect each other, so one component is proved.
class Obligation {
 public:
  Obligation(z3::context& z3, std::span<const Term> terms, const Rule& rule, const Widths& widths,
             const RuleSummary& summary)
      : z3_(z3), terms_(terms), rule_(rule), widths_(widths), summary_(summary), assumed_(z3) {}

  std::string refute() {
    const Component before = translate_value(terms_[rule_.pattern]);
    in_pattern_ = false;
    if (rule_.condition != Rule::kNoCondition)
      assumed_.push_back(translate_number(terms_[rule_.condition]) != 0);
    const Component after = translate_value(terms_[rule_.result]);
    const expr claim = z3::implies(z3::mk_and(assumed_), refines(after, before));
    return rule_.inexact ? refute_over_reals(claim) : refute_by_cases(claim, get_case_splits());
  }

 private:
  struct Binding {
    Component component;
    unsigned slot;
  };

  static std::string make_name(const char* prefix, unsigned index) {
    return prefix + std::to_string(index);
  }

  // Z3 is slow on a product or a quotient with an unknown power of two, and on shifts in a row.
  std::vector<Cases> get_case_splits() const {
    std::vector<Cases> found;
    const unsigned width = widths_[terms_[rule_.pattern].slot];
    if (!summary_.has_product && summary_.counts.size() < 2) return found;
    for (const unsigned variable : summary_.counts.empty() ? summary_.powers : summary_.counts) {
      Cases& cases = found.emplace_back(Cases{bound_[variable]->component.value, {}});
      for (uint64_t position = 0; position < width; ++position)
        cases.values.push_back(summary_.counts.empty() ? uint64_t{1} << position : position);
    }
    return found;
  }

  bool is_float(unsigned slot) const { return rule_.slots[slot].scalar == Scalar::kFloat; }
  bool is_real(unsigned slot) const { return rule_.inexact && is_float(slot); }
  unsigned get_storage_width(unsigned slot) const {
    return widths_[slot] == kAnyWidth ? 64 : widths_[slot];
  }

  expr get_slot_width(unsigned slot) const {
    if (widths_[slot] != kAnyWidth) return z3_.bv_val(widths_[slot], 64);
    expr chosen = z3_.bv_val(std::bit_floor(rule_.slots[slot].widths), 64);
    for (const unsigned candidate : {32U, 16U, 8U}) {
      if ((rule_.slots[slot].widths & candidate) == 0) continue;
      const expr is_chosen =
          z3_.bool_const((make_name("slot", slot) + make_name("_is_", candidate)).c_str());
      chosen = z3::ite(is_chosen, z3_.bv_val(candidate, 64), chosen);
    }
    return chosen;
  }

  // The low bits of a number, as a value of the slot.
  expr truncate_to_slot(const expr& number, unsigned slot) const {
    if (widths_[slot] != kAnyWidth) return resize_bits(number, widths_[slot]);
    return resize_bits(number, 64) & ~z3::shl(z3_.bv_val(-1, 64), get_slot_width(slot));
  }

  Component translate_variable(const Term& term) {
    const unsigned slot = term.slot;
    if (!bound_[term.variable]) {
      const std::string id = make_name(term.kind == Term::kConstant ? "$" : "x", term.variable);
      Component created =
          make_defined(is_real(slot) ? z3_.real_const(id.c_str())
                                     : z3_.bv_const(id.c_str(), get_storage_width(slot)));
      if (term.kind == Term::kVariable)
        created.poison = z3_.bool_const((id + "_is_poison").c_str());
      bound_[term.variable] = Binding{created, slot};
    }
    Component result = bound_[term.variable]->component;
    if (is_real(slot)) return result;
    const expr bits = truncate_to_slot(result.value, slot);
    if (in_pattern_) assumed_.push_back(resize_bits(bits, 64) == resize_bits(result.value, 64));
    // What is assumed to fit needs no mask, and Z3 then sees that both sides use one count.
    const bool fits = in_pattern_ || slot == bound_[term.variable]->slot;
    result.value = fits ? resize_bits(result.value, get_storage_width(slot)) : bits;
    return result;
  }

  expr translate_float_literal(const Term& term) const {
    const auto value = std::bit_cast<double>(term.value);
    const unsigned width = widths_[term.slot];
    if (!rule_.inexact) return z3_.bv_val(float_bits(width, value), width);
    std::ostringstream exact;
    exact << std::fixed << std::setprecision(1074) << value;
    return z3_.real_val(exact.str().c_str());
  }

  Component translate_value(const Term& term) {
    if (term.kind == Term::kVariable || term.kind == Term::kConstant)
      return translate_variable(term);
    if (term.kind == Term::kFloat) return make_defined(translate_float_literal(term));
    if (term.kind != Term::kOperation)
      return make_defined(truncate_to_slot(translate_number(term), term.slot));
    Components operands;
    for (size_t position = 0; position < term.arity; ++position)
      operands.push_back(translate_value(terms_[term.operands[position]]));
    Component result = evaluate_op(term.op, widths_[term.slot], operands, get_left_shift_model());
    if (term.variable != Term::kNoVariable) bound_[term.variable] = Binding{result, term.slot};
    return result;
  }

  LeftShift get_left_shift_model() const {
    return summary_.has_product ? LeftShift::kMultiplies : LeftShift::kMovesBits;
  }

  // Any known bits that are true of the variable.
  expr translate_known_bits(const Term& term) {
    const Component& subject = bound_[term.variable]->component;
    const expr zero = z3_.bv_val(0, 64);
    const expr any = z3_.bv_val(low_mask(get_width(subject.value)), 64);
    const bool is_possible_ones = term.kind == Term::kKnown;
    expr reported =
        z3_.bv_const(make_name(is_possible_ones ? "known" : "signs", term.variable).c_str(), 64);
    assumed_.push_back(subject.poison || satisfies_known_bits(get_bits(subject.value),
                                                              is_possible_ones ? reported : any,
                                                              is_possible_ones ? zero : reported));
    return reported;
  }

  expr translate_number(const Term& term) {
    switch (term.kind) {
      case Term::kConstant: return resize_bits(bound_[term.variable]->component.value, 64);
      case Term::kWidth: return get_slot_width(bound_[term.variable]->slot);
      case Term::kKnown:
      case Term::kSigns: return translate_known_bits(term);
      case Term::kCompute: break;
      default: return z3_.bv_val(term.value, 64);
    }
    const unsigned width = term.op == Op::LogicalNot ? 1 : 64;
    Components operands;
    for (size_t position = 0; position < term.arity; ++position)
      operands.push_back(
          make_defined(resize_bits(translate_number(terms_[term.operands[position]]), width)));
    const Component result = evaluate_op(term.op, width, operands, get_left_shift_model());
    assumed_.push_back(!result.poison && !result.undefined);
    return resize_bits(result.value, 64);
  }

  z3::context& z3_;
  std::span<const Term> terms_;
  const Rule& rule_;
  const Widths& widths_;
  const RuleSummary& summary_;
  bool in_pattern_ = true;
  z3::expr_vector assumed_;
  std::array<std::optional<Binding>, kMaxRuleVariables> bound_;
};

}  // namespace

std::string refute_rule(const RuleTable& table, unsigned line) {
  if (std::ranges::count(table.rules, line, &Rule::line) == 0) return "there is no such rule";
  z3::context z3;
  for (const Rule& rule : table.rules) {
    if (rule.line != line) continue;
    const RuleSummary summary(table.terms, rule);
    for (const Widths& widths : enumerate_widths(rule, summary)) {
      const std::string failure = Obligation(z3, table.terms, rule, widths, summary).refute();
      if (failure.empty()) continue;
      std::string location = "at widths";
      for (const unsigned width : widths)
        location += width == kAnyWidth ? " any" : " " + std::to_string(width);
      return location + ": " + failure;
    }
  }
  return {};
}

}  // namespace spvlower::proofs
