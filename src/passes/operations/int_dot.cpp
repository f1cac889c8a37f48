#include "emulate/values.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {
namespace {

// A scalar operand holds four bytes.
Int extract_extended(Builder& builder, Value operand, uint32_t component, bool is_signed,
                     uint32_t width) {
  Int value = as_int(builder, builder.get_component(operand, component));
  if (operand->type->is_scalar())
    value = is_signed ? extract_signed_bits(value, 8 * component, 8)
                      : extract_bits(value, 8 * component, 8);
  return is_signed ? sign_extend(value, width) : zero_extend(value, width);
}

}  // namespace

Value expand_int_dot(Builder& builder, const Node& node) {
  const bool first_is_signed = node.op != Op::UDot && node.op != Op::UDotAccSat;
  const bool second_is_signed = node.op == Op::SDot || node.op == Op::SDotAccSat;
  const Type& input = *node.operand(0)->type;
  const uint32_t width = node.type->width;
  Int sum = as_int(builder, builder.module().constant(node.type, 0));
  for (uint32_t component = 0; component < (input.is_scalar() ? 4U : input.component_count);
       ++component) {
    const Int a = extract_extended(builder, node.operand(0), component, first_is_signed, width);
    sum = sum + a * extract_extended(builder, node.operand(1), component, second_is_signed, width);
  }
  if (get_op_info(node.op).arity == 2) return sum.value;
  return add_saturating(sum, as_int(builder, node.operand(2)), first_is_signed).value;
}

}  // namespace spvlower
