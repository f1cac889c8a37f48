#include "emulate/values.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {
namespace {

// Schoolbook multiplication on half-width digits, whose products fit the type.
Int multiply_high_by_digits(Int a, Int b) {
  const uint32_t digit_width = a.type()->width / 2U;
  const Int a_low = a & low_mask(digit_width);
  const Int a_high = a >> digit_width;
  const Int b_low = b & low_mask(digit_width);
  const Int b_high = b >> digit_width;
  const Int lowest = a_low * b_low >> digit_width;
  const Int first = a_high * b_low + lowest;
  const Int first_low = first & low_mask(digit_width);
  const Int second = a_low * b_high + first_low;
  const Int top = a_high * b_high;
  const Int with_first = top + (first >> digit_width);
  return with_first + (second >> digit_width);
}

Int emulate_high_result(Op op, Int a, Int b) {
  switch (op) {
    case Op::Carry: return select(a + b < a, a.make_constant(1), 0);
    case Op::Borrow: return select(a < b, a.make_constant(1), 0);
    case Op::UMulHigh: return multiply_high_by_digits(a, b);
    default: {
      Int product = multiply_high_by_digits(a, b);
      product = product - (get_sign_mask(a) & b);
      return product - (get_sign_mask(b) & a);
    }
  }
}

}  // namespace

Value split_extended_op(Builder& builder, const Node& node) {
  const ExtendedOp& extended = *find_extended_op(node.op);
  Type* type = node.type->element_type(0);
  return builder.construct(node.type, {builder.emit(extended.low, type, node.operands()),
                                       builder.emit(extended.high, type, node.operands())});
}

Value expand_high_result(Builder& builder, const Node& node) {
  if (builder.plan().lowers(kCarry)) {
    return emulate_high_result(node.op, as_int(builder, node.operand(0)),
                               as_int(builder, node.operand(1)))
        .value;
  }
  Module& module = builder.module();
  Type* type = module.number_type(Scalar::kInt, node.type->width, node.type->component_count,
                                  get_op_info(node.op).has(kSigned));
  Value pair =
      builder.emit(find_extended_op(node.op)->pair, module.tuple_type({type, type}),
                   {builder.cast(node.operand(0), type), builder.cast(node.operand(1), type)});
  return builder.extract(pair, 1);
}

}  // namespace spvlower
