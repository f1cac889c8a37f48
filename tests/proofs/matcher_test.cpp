#include <gtest/gtest.h>

#include <bit>

#include "analysis/known_bits.hpp"
#include "proofs/prover.hpp"
#include "proofs/scratch_function.hpp"
#include "proofs/translation.hpp"
#include "rewrite/rule_table.hpp"
#include "rewrite/rules.hpp"

// The proofs read the rule table. These tests check that the matcher interprets it identically.
namespace spvlower::proofs {
namespace {

struct RewriteFixture : ScratchFunction {
  explicit RewriteFixture(const LoweringPlan& plan = {}) : context(module, plan) {
    builder.enter(block);
  }

  Context context;
  Builder builder{context, function};
};

// Code that has a pattern's form, with random constants and facts, at narrow widths to keep Z3
// fast.
class PatternInstance : public RewriteFixture {
 public:
  PatternInstance(const Rule& rule, Samples& samples) : samples_(samples) {
    const auto component_count = static_cast<uint32_t>(1 + samples.sample_below(2));
    for (const Slot& slot : std::span(rule.slots).first(rule.slot_count)) {
      const unsigned expected = 8U << samples.sample_below(slot.is_scalar ? 3 : 2);
      const unsigned width = (slot.widths & expected) != 0 ? expected : slot.widths & -slot.widths;
      types_.push_back(
          module.number_type(slot.scalar, width, slot.is_scalar ? 1 : component_count));
    }
    result() = build(kAlgebraRules.terms[rule.pattern]);
  }

 private:
  Value build(const Term& term) {
    Type* type = types_[term.slot];
    if (term.kind == Term::kInteger) return module.constant(type, term.value);
    if (term.kind == Term::kFloat)
      return module.float_constant(type, std::bit_cast<double>(term.value));
    if (term.kind != Term::kOperation) {
      Value& bound = variables_[term.variable];
      if (term.kind == Term::kConstant)
        return bound = module.constant(type, bound != nullptr ? bound->possible_ones
                                                              : samples_.sample_bits(type->width));
      return bound != nullptr ? bound : bound = add_parameter(type, samples_);
    }
    Values operands;
    for (size_t index = 0; index < term.arity; ++index)
      operands.push_back(build(kAlgebraRules.terms[term.operands[index]]));
    Value node = add(term.op, type, operands);
    if (type->is_int()) compute_known_bits(*node);
    return node;
  }

  Samples& samples_;
  std::vector<Type*> types_;
  std::array<Value, kMaxRuleVariables> variables_{};
};

TEST(Matcher, RewritesEachExactPatternToARefinement) {
  z3::context z3;
  Samples samples;
  for (const Rule& rule : kAlgebraRules.rules) {
    if (rule.inexact || rule.needs != 0) continue;
    bool was_rewritten = false;
    for (int attempt = 0; attempt < 5000 && !was_rewritten; ++attempt) {
      PatternInstance instance(rule, samples);
      Value rewritten = apply_rules(instance.builder, *instance.result());
      if (rewritten == nullptr) continue;
      was_rewritten = true;
      Translation translation(z3);
      const z3::expr claim = refines(translation.get_components(rewritten).back(),
                                     translation.get_components(instance.result()).back());
      EXPECT_EQ(refute(z3::implies(translation.get_assumptions(), claim)), "")
          << "line " << rule.line;
    }
    EXPECT_TRUE(was_rewritten) << "line " << rule.line;
  }
}

// What a + t * (b - a) becomes.
Op simplify_interpolation(const LoweringPlan& plan, uint8_t inner_flags = 0,
                          bool has_float_controls = false) {
  RewriteFixture code(plan);
  code.context.has_float_controls = has_float_controls;
  Type* type = code.module.float_type();
  Value a = code.add_parameter(type);
  Value distance = code.builder.emit(Op::FSub, type, {code.add_parameter(type), a}, inner_flags);
  Value step = code.builder.emit(Op::FMul, type, {distance, code.add_parameter(type)});
  return code.builder.emit(Op::FAdd, type, {step, a})->op;
}

TEST(Matcher, UsesAnInexactRuleOnlyWhereItIsAllowed) {
  EXPECT_EQ(simplify_interpolation({.inexact = true}), Op::GlslFMix);
  EXPECT_EQ(simplify_interpolation({}), Op::FAdd);
  EXPECT_EQ(simplify_interpolation({.inexact = true}, kPrecise), Op::FAdd);
  EXPECT_EQ(simplify_interpolation({.inexact = true}, 0, true), Op::FAdd);
}

TEST(Matcher, ReadsTheTarget) {
  EXPECT_EQ(simplify_interpolation({.lowered = kFlrp32, .inexact = true}), Op::FAdd);
  EXPECT_EQ(simplify_interpolation({.lowered = kFlrp64, .inexact = true}), Op::GlslFMix);
}

TEST(Matcher, MakesAFieldOffsetOnlyOfAScalarCount) {
  for (const uint32_t component_count : {1, 2}) {
    RewriteFixture code;
    Type* type = code.module.uint_type(32, component_count);
    Value count = code.add_parameter(type);
    count->possible_ones = 24;
    Value shifted =
        code.builder.emit(Op::ShiftRightLogical, type, {code.add_parameter(type), count});
    Value byte =
        code.builder.emit(Op::BitwiseAnd, type, {shifted, code.module.constant(type, 255)});
    EXPECT_EQ(byte->op, component_count == 1 ? Op::BitFieldUExtract : Op::BitwiseAnd);
  }
}

// Sums of NaNs do not fold, so regrouping them would not terminate.
TEST(Matcher, SkipsARuleWhoseConstantsDoNotFold) {
  RewriteFixture code({.inexact = true});
  Type* type = code.module.float_type();
  Value nan = code.module.constant(type, 0x7fc00000);
  Value sum = code.builder.emit(Op::FAdd, type, {code.add_parameter(type), nan});
  EXPECT_EQ(code.builder.emit(Op::FAdd, type, {sum, nan})->operand(0), sum);
}

}  // namespace
}  // namespace spvlower::proofs
