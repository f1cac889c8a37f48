#pragma once

#include <array>
#include <span>

#include "target/lowering_plan.hpp"

// A rule file as data: tools/rules writes it, and the matcher and the prover read it.
namespace spvlower {

inline constexpr size_t kMaxRuleVariables = 8;
inline constexpr size_t kMaxRuleSlots = 12;

// One node of a pattern, a result or a condition.
struct Term {
  enum Kind : uint8_t {
    kOperation,  // `op` on `operands`, as an instruction. `x := ...` binds it to a variable too.
    kVariable,   // Any value.
    // The rest are numbers, 64 bits wide and unsigned. Where one stands for a value, it is a
    // constant with those low bits in every component.
    kConstant,  // The bits of the constant that `$name` matched.
    kInteger,   // `value`.
    kFloat,     // `value` holds a double's bits; stands only for a value.
    kCompute,   // `op` on `operands`, which are numbers. If that is undefined the rule does not
                // apply.
    kWidth,     // bits(x): the width of a variable's components.
    kKnown,     // known(x): the bits that may be set in a variable.
    kSigns,     // signs(x): how many bits below a variable's top one are known to equal it.
  };

  Kind kind;
  uint8_t slot;  // Its type, where it stands for a value.
  uint8_t variable;
  uint8_t arity;
  Op op;
  std::array<uint16_t, 4> operands;
  uint64_t value;

  static constexpr uint8_t kNoVariable = 0xff;
};

// The terms that share a slot have one scalar kind and one width. They have the root's components,
// except for the offset and count of a bit field; a rule that uses a value in both ways matches
// only scalars. A slot that only the result uses has just one width.
struct Slot {
  Scalar scalar;
  uint8_t widths;  // The allowed widths, ored together; 1 for bool.
  bool is_scalar;
};

struct Rule {
  uint16_t pattern;
  uint16_t result;
  uint16_t condition;  // kNoCondition if there is none.
  uint16_t line;
  bool inexact;
  bool commuted;       // Follows from the rule before it.
  Lowerings needs;     // The target must lower all of these,
  Lowerings excludes;  // and none of these.
  uint8_t slot_count;
  std::array<Slot, kMaxRuleSlots> slots;

  static constexpr uint16_t kNoCondition = 0xffff;
};

struct RuleTable {
  std::span<const Term> terms;
  std::span<const Rule> rules;  // Grouped by the root's operation, in file order within each group.
};

// rewrite/algebra.rules.
extern const RuleTable kAlgebraRules;

}  // namespace spvlower
