#include "emulate/float/modes.hpp"
#include "emulate/values.hpp"
#include "ir/diagnostics.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {
namespace {

Float clamp(Float x, FloatOperand low, FloatOperand high, bool ignores_nan) {
  const Float raised = apply(ignores_nan ? Op::GlslNMax : Op::GlslFMax, x, low);
  return apply(ignores_nan ? Op::GlslNMin : Op::GlslFMin, raised, high);
}

// GLSL's own formula gives each end exactly; the other saves a multiplication.
Float mix(Float a, Float b, Float t, bool exact_at_ends) {
  if (!exact_at_ends) return a + t * (b - a);
  const Float from_a = a * (1.0 - t);
  return from_a + b * t;
}

Float smooth_step(Float low, Float high, Float x) {
  const Float above = x - low;
  const Float t = clamp(above / (high - low), 0.0, 1.0, false);
  const Float square = t * t;
  return square * (3.0 - t * 2.0);
}

}  // namespace

Value expand_float_formula(Builder& builder, const Node& node) {
  const FastMathScope scope(builder, node);
  const auto get_operand = [&](size_t index) { return as_float(builder, node.operand(index)); };
  const Float x = get_operand(0);
  switch (node.op) {
    case Op::GlslFMix:
      return mix(x, get_operand(1), get_operand(2),
                 builder.precise || builder.fast_math_mode != nullptr ||
                     builder.context().has_float_controls || builder.plan().lowers_type(node.type))
          .value;
    case Op::GlslFma: return (x * get_operand(1) + get_operand(2)).value;
    case Op::FDiv: return (x * (1.0 / get_operand(1))).value;
    case Op::GlslPow: return apply(Op::GlslExp2, apply(Op::GlslLog2, x) * get_operand(1)).value;
    case Op::GlslSqrt: {
      // InverseSqrt is undefined at zero.
      const Float root = 1.0 / apply(Op::GlslInverseSqrt, x);
      return select(compare(Op::FOrdEqual, x, 0.0), x, root).value;
    }
    case Op::GlslInverseSqrt: return (1.0 / apply(Op::GlslSqrt, x)).value;
    case Op::GlslFract: return (x - apply(Op::GlslFloor, x)).value;
    case Op::GlslFClamp:
    case Op::GlslNClamp:
      return clamp(x, get_operand(1), get_operand(2), node.op == Op::GlslNClamp).value;
    case Op::GlslStep:
      return select(get_operand(1) < x, x.make_constant(0), x.make_constant(1)).value;
    case Op::GlslSmoothStep: return smooth_step(x, get_operand(1), get_operand(2)).value;
    default:
      cannot_lower(builder.module(), node, "GLSL.std.450 does not define it for operand type f64");
  }
}

}  // namespace spvlower
