#include "emulate/values.hpp"
#include "passes/operations/families.hpp"
#include "passes/operations/type_checks.hpp"

// Vendor instructions as core operations on the same types, which are then lowered as usual.
namespace spvlower {
namespace {

// The sum is 2 * (a & b) + (a ^ b), and also 2 * (a | b) - (a ^ b); neither half overflows.
Int compute_average(Int a, Int b, bool is_signed, bool rounds_up) {
  const Int half = is_signed ? shift_right_signed(a ^ b, 1) : (a ^ b) >> 1;
  return rounds_up ? (a | b) - half : (a & b) + half;
}

Int compute_absolute_difference(Int a, Int b, bool is_signed) {
  const Int larger = apply(is_signed ? Op::GlslSMax : Op::GlslUMax, a, b);
  return larger - apply(is_signed ? Op::GlslSMin : Op::GlslUMin, a, b);
}

Int compute_integer_function(Op op, Int a, Int b) {
  const uint32_t width = a.type()->width;
  switch (op) {
    case Op::AbsISubINTEL: return compute_absolute_difference(a, b, true);
    case Op::AbsUSubINTEL: return compute_absolute_difference(a, b, false);
    case Op::IAddSatINTEL: return add_saturating(a, b, true);
    case Op::UAddSatINTEL: return add_saturating(a, b, false);
    case Op::IAverageINTEL: return compute_average(a, b, true, false);
    case Op::UAverageINTEL: return compute_average(a, b, false, false);
    case Op::IAverageRoundedINTEL: return compute_average(a, b, true, true);
    case Op::UAverageRoundedINTEL: return compute_average(a, b, false, true);
    case Op::USubSatINTEL: return max(a, b) - b;
    default: {
      const Int difference = a - b;
      const Int signs_differ = a ^ b;
      const Bool overflows = is_negative(signs_differ & (a ^ difference));
      return select(overflows, get_sign_mask(a) ^ low_mask(width - 1), difference);
    }
  }
}

}  // namespace

Value expand_integer_function(Builder& builder, const Node& node) {
  require_uniform_type(builder.module(), node, Scalar::kInt, 0, 2);
  return compute_integer_function(node.op, as_int(builder, node.operand(0)),
                                  as_int(builder, node.operand(1)))
      .value;
}

// The instructions are numbered from 1: minimum, maximum, median; each float, unsigned, signed.
Value expand_trinary_min_max(Builder& builder, const Node& node) {
  constexpr std::array kMinimum{Op::GlslFMin, Op::GlslUMin, Op::GlslSMin};
  constexpr std::array kMaximum{Op::GlslFMax, Op::GlslUMax, Op::GlslSMax};
  const uint32_t function = (node.literal(1) - 1) / 3;
  const uint32_t kind = (node.literal(1) - 1) % 3;
  require_uniform_type(builder.module(), node, kind == 0 ? Scalar::kFloat : Scalar::kInt,
                       kFirstExtendedOperand, kFirstExtendedOperand + 3);
  const auto emit = [&](const auto& opcodes, Value x, Value y) {
    return builder.emit(opcodes[kind], node.type, {x, y});
  };
  Value a = node.operand(kFirstExtendedOperand);
  Value b = node.operand(kFirstExtendedOperand + 1);
  Value c = node.operand(kFirstExtendedOperand + 2);
  if (function == 0) return emit(kMinimum, emit(kMinimum, a, b), c);
  if (function == 1) return emit(kMaximum, emit(kMaximum, a, b), c);
  Value lower_bound = emit(kMinimum, a, b);
  return emit(kMaximum, lower_bound, emit(kMinimum, emit(kMaximum, a, b), c));
}

// The order and precision are implementation-defined. Products of halves are exact in floats.
Value expand_mixed_dot(Builder& builder, const Node& node) {
  Module& module = builder.module();
  require_uniform_type(module, node, Scalar::kFloat, 2, 3);
  require_result(module, node, node.type->is_scalar(), "a float scalar");
  const auto widen_operand = [&](size_t position) {
    require_operand(module, node, position,
                    node.operand(position)->type == module.float_type(16, 2), "f16x2");
    return convert(as_float(builder, node.operand(position)), 32).value;
  };
  const Float dot = as_float(
      builder, builder.emit(Op::Dot, module.float_type(), {widen_operand(0), widen_operand(1)}));
  return convert(dot + convert(as_float(builder, node.operand(2)), 32), node.type->width).value;
}

}  // namespace spvlower
