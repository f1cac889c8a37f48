#include "emulate/values.hpp"

namespace spvlower {
namespace {

Emitted emit(Emitted first, Op op, Type* type, Operands operands) {
  return {first.builder, first.builder->emit(op, type, operands)};
}

SPVLOWER_INLINE Type* get_matching_type(Emitted a, Scalar scalar, uint32_t width) {
  return a.module().number_type(scalar, width, a.type()->component_count);
}
Type* get_unsigned_type(Emitted a) { return get_matching_type(a, Scalar::kInt, a.type()->width); }
Type* get_bool_type(Emitted a) { return get_matching_type(a, Scalar::kBool, 1); }

Emitted emit_conversion(Op op, Emitted a, Scalar scalar, uint32_t width) {
  return emit(a, op, get_matching_type(a, scalar, width), {a.value});
}

Int extract_field(Op op, Int a, uint32_t offset, uint32_t count) {
  return {
      emit(a, op, get_unsigned_type(a), {a.value, a.module().u32(offset), a.module().u32(count)})};
}

}  // namespace

Int apply(Op op, Int a) { return {emit(a, op, get_unsigned_type(a), {a.value})}; }
Int apply(Op op, Int a, IntOperand b) {
  // Fast path for address arithmetic: avoids interning a constant and matching rules.
  const bool is_zero = b.value != nullptr ? b.value->equals(0) : b.number == 0;
  const bool has_zero_identity =
      op == Op::IAdd || op == Op::ShiftLeftLogical || op == Op::ShiftRightLogical;
  if (is_zero && has_zero_identity && !a.type()->is_signed) return a;

  return {emit(a, op, get_unsigned_type(a), {a.value, b.materialize(a)})};
}
Float apply(Op op, Float a) { return {emit(a, op, a.type(), {a.value})}; }
Float apply(Op op, Float a, FloatOperand b) {
  return {emit(a, op, a.type(), {a.value, b.materialize(a)})};
}
Bool apply(Op op, Bool a, Bool b) { return {emit(a, op, a.type(), {a.value, b.value})}; }
Bool compare(Op op, Int a, IntOperand b) {
  return {emit(a, op, get_bool_type(a), {a.value, b.materialize(a)})};
}
Bool compare(Op op, Float a, FloatOperand b) {
  return {emit(a, op, get_bool_type(a), {a.value, b.materialize(a)})};
}
Bool operator!(Bool a) { return {emit(a, Op::LogicalNot, a.type(), {a.value})}; }

Int add_saturating(Int a, Int b, bool is_signed) {
  const Int sum = a + b;
  const uint64_t ones = a.type()->mask();
  if (!is_signed) return select(sum < a, ones, sum);
  const Int a_flipped = a ^ sum;
  const Bool overflows = is_negative(a_flipped & (b ^ sum));
  return select(overflows, get_sign_mask(a) ^ (ones >> 1), sum);
}

Int extract_bits(Int a, uint32_t offset, uint32_t count) {
  return extract_field(Op::BitFieldUExtract, a, offset, count);
}
Int extract_signed_bits(Int a, uint32_t offset, uint32_t count) {
  return extract_field(Op::BitFieldSExtract, a, offset, count);
}

Int select(Bool condition, IntOperand a, IntOperand b) {
  Value typed = a.value != nullptr ? a.value : b.value;
  Type* type =
      get_matching_type(condition, Scalar::kInt, typed != nullptr ? typed->type->width : 32);
  const Int model = as_int(*condition.builder, condition.module().undef(type));
  return {emit(condition, Op::Select, type,
               {condition.value, a.materialize(model), b.materialize(model)})};
}

Float select(Bool condition, Float a, Float b) {
  return {emit(a, Op::Select, a.type(), {condition.value, a.value, b.value})};
}

Bool select(Bool condition, Bool a, Bool b) {
  return {emit(a, Op::Select, a.type(), {condition.value, a.value, b.value})};
}

Int zero_extend(Int a, uint32_t width) {
  return {emit_conversion(Op::UConvert, a, Scalar::kInt, width)};
}
Int sign_extend(Int a, uint32_t width) {
  return {emit_conversion(Op::SConvert, a, Scalar::kInt, width)};
}
Float to_float(Int a, uint32_t width) {
  return {emit_conversion(Op::ConvertUToF, a, Scalar::kFloat, width)};
}
Float to_float_signed(Int a, uint32_t width) {
  return {emit_conversion(Op::ConvertSToF, a, Scalar::kFloat, width)};
}
Int to_int(Float a) { return {emit_conversion(Op::ConvertFToU, a, Scalar::kInt, 32)}; }
Int to_int_signed(Float a) { return {emit_conversion(Op::ConvertFToS, a, Scalar::kInt, 32)}; }
Float convert(Float a, uint32_t width) {
  return {emit_conversion(Op::FConvert, a, Scalar::kFloat, width)};
}
Int get_bits(Float a) { return {emit_conversion(Op::Bitcast, a, Scalar::kInt, a.type()->width)}; }
Float float_from_bits(Int a) {
  return {emit_conversion(Op::Bitcast, a, Scalar::kFloat, a.type()->width)};
}

}  // namespace spvlower
