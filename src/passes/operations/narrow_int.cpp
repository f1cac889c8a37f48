#include "emulate/integer/division.hpp"
#include "emulate/words.hpp"
#include "passes/operations/families.hpp"

// 8- and 16-bit integers compute in words. The high bits are unspecified until an operation that
// reads them extends the value.
namespace spvlower {
namespace {

bool is_lowered(const Builder& builder, const Type* type) {
  return type->is_int() && type->width < 32 && builder.plan().lowers_type(type);
}

Value widen_operand(Builder& builder, const Node& node, Value operand) {
  if (!is_lowered(builder, operand->type)) return operand;
  const OpInfo& info = get_op_info(node.op);
  const uint32_t width = operand->type->width;
  const Int legalized = as_int(builder, unwrap(builder, operand));
  const bool truncates =
      (node.op == Op::UConvert || node.op == Op::SConvert) && node.type->width < width;
  if (info.has(kLowBits) || truncates) return legalized.value;
  return (info.has(kSigned) ? extract_signed_bits(legalized, 0, width)
                            : legalized & low_mask(width))
      .value;
}

Value compute_word_result(Builder& builder, const Node& node, Operands operands) {
  const uint32_t width = node.type->width;
  const Int a = as_int(builder, operands[0]);
  const Int b = as_int(builder, operands.back());
  switch (node.op) {
    case Op::BitReverse: return (apply(node.op, a) >> (32 - width)).value;
    case Op::Carry: return ((a + b) >> width).value;
    case Op::UMulHigh:
    case Op::SMulHigh: return (a * b >> width).value;
    case Op::SRem:
    case Op::SMod: return divide_signed(node.op, a, b).value;
    default:
      return builder.emit(node.op, builder.module().uint_type(32, node.type->component_count),
                          operands);
  }
}

}  // namespace

Value lower_narrow_int(Builder& builder, const Node& node) {
  Values operands;
  for (Value operand : node.operands()) operands.push_back(widen_operand(builder, node, operand));
  if (!is_lowered(builder, node.type)) return builder.emit(node.op, node.type, operands);
  return wrap(builder, compute_word_result(builder, node, operands), node.type);
}

}  // namespace spvlower
