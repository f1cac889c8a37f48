#include "rewrite/rules.hpp"

#include <bit>
#include <utility>

#include "ir/evaluate.hpp"
#include "ir/evaluate_integer.hpp"
#include "rewrite/rule_table.hpp"

namespace spvlower {
namespace {

// For the table to be indexed at compile time.
#include "rewrite/algebra_rules.inc"

SPVLOWER_OUT_OF_LINE Type* get_slot_type(Module& module, Slot slot, uint8_t width,
                                         const Node& root) {
  return module.number_type(slot.scalar, width != 0 ? width : slot.widths,
                            slot.is_scalar ? 1 : root.type->component_count);
}

// The C++ compiler unrolls a rule's terms, so that each rule is a short function of its own.
template <size_t Index>
class Match {
 public:
  static Value apply(Builder& builder, const Node& root) { return Match(builder, root).run(); }

 private:
  static constexpr const Rule& kRule = kRules[Index];

  Match(Builder& builder, const Node& root) : builder_(builder), root_(root) {}

  SPVLOWER_INLINE Value run() {
    if (!applies_to_target() || !match_operation<kRule.pattern>(root_)) return nullptr;
    if constexpr (kRule.condition != Rule::kNoCondition) {
      if (!is_satisfied<kRule.condition>() || !defined_) return nullptr;
    }
    return is_defined<kRule.result>() ? build<kRule.result>() : nullptr;
  }

  SPVLOWER_INLINE bool applies_to_target() const {
    const LoweringPlan& plan = builder_.plan();
    return (!kRule.inexact || (plan.inexact && !builder_.context().has_float_controls)) &&
           (kRule.needs & ~plan.lowered) == 0 && !plan.lowers(kRule.excludes);
  }

  template <uint16_t TermIndex>
  static constexpr auto kOperands = std::make_index_sequence<kTerms[TermIndex].arity>();

  template <uint16_t TermIndex>
  SPVLOWER_INLINE bool match_slot(const Type& type) {
    constexpr Slot kSlot = kRule.slots[kTerms[TermIndex].slot];
    uint8_t& width = widths_[kTerms[TermIndex].slot];
    if (width == 0 && (kSlot.widths & type.width) != 0) width = type.width;
    return width == type.width && type.scalar == kSlot.scalar &&
           type.component_count == (kSlot.is_scalar ? 1 : root_.type->component_count);
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE bool match_operation(const Node& node) {
    return match_slot<TermIndex>(*node.type) && !(kRule.inexact && node.has(kPrecise)) &&
           match_operands<TermIndex>(node, kOperands<TermIndex>);
  }

  template <uint16_t TermIndex, size_t... Position>
  SPVLOWER_INLINE bool match_operands(const Node& node,
                                      std::index_sequence<Position...> /*positions*/) {
    return (match<kTerms[TermIndex].operands[Position]>(strip_sign(node.operand(Position))) && ...);
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE bool match(Value value) {
    constexpr const Term& kTerm = kTerms[TermIndex];
    if constexpr (kTerm.kind == Term::kOperation) {
      if constexpr (kTerm.variable != Term::kNoVariable) variables_[kTerm.variable] = value;
      return is_plain(value, kTerm.op) && match_operation<TermIndex>(*value);
    } else {
      if ((kTerm.kind != Term::kVariable && !value->has(kSplat)) ||
          !match_slot<TermIndex>(*value->type) ||
          (value->type->type_flags & builder_.module().storage_only) != 0) {
        return false;
      }
      if constexpr (kTerm.kind == Term::kInteger || kTerm.kind == Term::kFloat) {
        return value->constant_value() ==
               (get_constant_bits<TermIndex>(*value->type) & value->type->mask());
      } else {
        Value& bound = variables_[kTerm.variable];
        if (bound == nullptr) bound = value;
        return bound == value || (value->has(kSplat) && bound->equals(value->constant_value()));
      }
    }
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE bool is_satisfied() {
    if constexpr (kTerms[TermIndex].op == Op::LogicalAnd) {
      return is_satisfied<kTerms[TermIndex].operands[0]>() &&
             is_satisfied<kTerms[TermIndex].operands[1]>();
    } else {
      return evaluate_number<TermIndex>() != 0;
    }
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE uint64_t evaluate_number() {
    constexpr const Term& kTerm = kTerms[TermIndex];
    if constexpr (kTerm.kind == Term::kCompute) return compute<TermIndex>(kOperands<TermIndex>);
    if constexpr (kTerm.kind == Term::kConstant || kTerm.kind == Term::kKnown)
      return variables_[kTerm.variable]->possible_ones;
    if constexpr (kTerm.kind == Term::kWidth) return variables_[kTerm.variable]->type->width;
    if constexpr (kTerm.kind == Term::kSigns) return variables_[kTerm.variable]->sign_copies;
    return kTerm.value;
  }

  template <uint16_t TermIndex, size_t... Position>
  SPVLOWER_INLINE uint64_t compute(std::index_sequence<Position...> /*positions*/) {
    const std::array<uint64_t, 4> operands{
        evaluate_number<kTerms[TermIndex].operands[Position]>()...};
    const auto result =
        evaluate_integer(kTerms[TermIndex].op, {operands.data(), sizeof...(Position)}, 64);
    defined_ &= result.has_value();
    return result.value_or(0) & low_mask(kTerms[TermIndex].op == Op::LogicalNot ? 1 : 64);
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE uint64_t get_constant_bits(const Type& type) {
    if constexpr (kTerms[TermIndex].kind == Term::kFloat)
      return float_bits(type.width, std::bit_cast<double>(kTerms[TermIndex].value));
    return evaluate_number<TermIndex>();
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE bool is_defined() {
    if constexpr (kTerms[TermIndex].kind == Term::kOperation)
      return can_build<TermIndex>(kOperands<TermIndex>);
    if constexpr (kTerms[TermIndex].kind == Term::kCompute) evaluate_number<TermIndex>();
    return defined_;
  }

  // Rewriting terminates only if an operation on constants in a result becomes a constant.
  template <uint16_t TermIndex, size_t... Position>
  SPVLOWER_INLINE bool can_build(std::index_sequence<Position...> /*positions*/) {
    if (!(is_defined<kTerms[TermIndex].operands[Position]>() && ...)) return false;
    if constexpr (((kTerms[kTerms[TermIndex].operands[Position]].kind > Term::kVariable) && ...)) {
      return fold_components(builder_.module(), kTerms[TermIndex].op, get_type<TermIndex>(),
                             {build<kTerms[TermIndex].operands[Position]>()...}) != nullptr;
    }
    return true;
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE Type* get_type() const {
    if (kTerms[TermIndex].slot == kTerms[kRule.pattern].slot) return root_.type;
    return get_slot_type(builder_.module(), kRule.slots[kTerms[TermIndex].slot],
                         widths_[kTerms[TermIndex].slot], root_);
  }

  template <uint16_t TermIndex>
  SPVLOWER_INLINE Value build() {
    if constexpr (kTerms[TermIndex].kind == Term::kVariable) {
      return variables_[kTerms[TermIndex].variable];
    } else if constexpr (kTerms[TermIndex].kind == Term::kOperation) {
      return emit<TermIndex>(kOperands<TermIndex>);
    } else {
      Type* type = get_type<TermIndex>();
      return builder_.module().constant(type, get_constant_bits<TermIndex>(*type));
    }
  }

  template <uint16_t TermIndex, size_t... Position>
  SPVLOWER_INLINE Value emit(std::index_sequence<Position...> /*positions*/) {
    Type* type = get_type<TermIndex>();
    return builder_.emit(kTerms[TermIndex].op, type,
                         {build<kTerms[TermIndex].operands[Position]>()...},
                         root_.flags & kPrecise);
  }

  Builder& builder_;
  const Node& root_;
  std::array<Value, kMaxRuleVariables> variables_{};
  std::array<uint8_t, kMaxRuleSlots> widths_{};
  bool defined_ = true;
};

constexpr auto kMatchers = []<size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&Match<Index>::apply...};
}(std::make_index_sequence<std::size(kRules)>());

// A small number for each operation that patterns mention, and 0 for the others.
constexpr auto kKinds = [] {
  std::array<uint8_t, kOpCount> kinds{};
  uint8_t count = kinds[std::to_underlying(Op::Constant)] = 1;
  for (const Term& term : kTerms) {
    if (term.kind == Term::kOperation && kinds[std::to_underlying(term.op)] == 0)
      kinds[std::to_underlying(term.op)] = ++count;
  }
  return kinds;
}();
constexpr size_t kKindCount = std::ranges::max(kKinds) + 1;

// The rules of one operation; a bit of a mask stands for the rule that far after the first.
struct Candidates {
  uint32_t first = 0;
  std::array<std::array<uint64_t, kKindCount>, 2> by_operand_kind{};
};

constexpr auto kCandidates = [] {
  std::array<Candidates, kKindCount> table{};
  for (size_t rule = std::size(kRules); rule-- > 0;) {
    const Term& root = kTerms[kRules[rule].pattern];
    Candidates& candidates = table[kKinds[std::to_underlying(root.op)]];
    candidates.first = static_cast<uint32_t>(rule);
    for (size_t index = 0; index < 2; ++index) {
      const Term& operand = kTerms[root.operands[std::min<size_t>(index, root.arity - 1)]];
      const Op op = operand.kind == Term::kOperation ? operand.op : Op::Constant;
      for (size_t kind = 0; kind < kKindCount; ++kind) {
        uint64_t& mask = candidates.by_operand_kind[index][kind];
        if (mask >> 63 != 0) throw "an operation has more rules than a mask has bits";
        mask = mask << 1 | static_cast<uint32_t>(operand.kind == Term::kVariable ||
                                                 kind == kKinds[std::to_underlying(op)]);
      }
    }
  }
  return table;
}();

SPVLOWER_INLINE uint8_t get_operand_kind(const Node& root, size_t index) {
  const Node* operand = strip_sign(root.operand(std::min<size_t>(index, root.operand_count - 1)));
  return kKinds[std::to_underlying(operand->has(kSplat) ? Op::Constant : operand->op)];
}

}  // namespace

const RuleTable kAlgebraRules{kTerms, kRules};

Value apply_rules(Builder& builder, const Node& root) {
  const Candidates& candidates = kCandidates[kKinds[std::to_underlying(root.op)]];
  uint64_t mask = candidates.by_operand_kind[0][get_operand_kind(root, 0)] &
                  candidates.by_operand_kind[1][get_operand_kind(root, 1)];
  for (; mask != 0; mask &= mask - 1) {
    const auto rule = candidates.first + static_cast<uint32_t>(std::countr_zero(mask));
    if (Value result = kMatchers[rule](builder, root)) return result;
  }
  return nullptr;
}

}  // namespace spvlower
