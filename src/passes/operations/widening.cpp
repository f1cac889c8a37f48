#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "passes/operations/families.hpp"

// Instructions whose operand and result widths are independent of each other: they execute at 32
// bits, between conversions.
namespace spvlower {
namespace {

bool is_number_or_flat_aggregate(const Type* type) {
  if (type->is_struct()) {
    return std::ranges::all_of(type->operands(), [](Value member) {
      return static_cast<const Type*>(member)->component_count != 0;
    });
  }
  return type->component_count != 0 || (type->op == Op::TypeArray && type->element_count() != 0 &&
                                        type->element->component_count != 0);
}

// Aggregates occur as the offsets of a gather and as the result of a sparse access.
Type* get_widened_type(const Builder& builder, Type* type) {
  Module& module = builder.module();
  if (!builder.plan().lowers_type(type) || !is_number_or_flat_aggregate(type)) return type;
  if (type->is_array())
    return module.array_type(get_widened_type(builder, type->element), type->element_count());
  if (!type->is_struct()) return module.with_width(type, 32);
  Values members;
  for (uint32_t index = 0; index < type->element_count(); ++index)
    members.push_back(get_widened_type(builder, type->element_type(index)));
  return module.tuple_type(members);
}

// A 64-bit integer saturates, so that a coordinate that is out of bounds stays so.
Value convert_width(Builder& builder, Value value, Type* type, bool is_signed) {
  if (value->type == type) return value;
  if (type->component_count == 0) {
    return builder.map_elements(type, [&](uint32_t index) {
      return convert_width(builder, builder.extract(value, index), type->element_type(index),
                           is_signed);
    });
  }
  if (type->is_float()) return builder.emit(Op::FConvert, type, {value});
  is_signed |= type->is_signed;
  if (value->type->width == 64) {
    const Int wide = as_int(builder, value);
    value = (is_signed ? apply(Op::GlslSMin, apply(Op::GlslSMax, wide, ~low_mask(31)), low_mask(31))
                       : min(wide, low_mask(32)))
                .value;
  }
  return builder.emit(is_signed ? Op::SConvert : Op::UConvert, type, {value});
}

}  // namespace

Value lower_by_widening(Builder& builder, const Node& node) {
  Type* result_type = get_widened_type(builder, node.type);
  Values operands;
  bool follows_mask = false;  // Integer image operands are signed, whatever their type says.
  for (Value operand : node.operands()) {
    follows_mask |= operand->op == Op::Literal && node.op != Op::ExtInst;
    operands.push_back(
        convert_width(builder, operand, get_widened_type(builder, operand->type), follows_mask));
    if (follows_mask && operand->block == nullptr && operands.back()->block != nullptr) {
      cannot_lower(builder.module(), node,
                   "an image operand of a lowered type must be a constant with a known value");
    }
  }
  if (result_type == node.type && std::ranges::equal(operands, node.operands())) return nullptr;
  Value result = builder.emit_like(node, result_type, operands);
  return node.type == builder.module().none() ? node.type
                                              : convert_width(builder, result, node.type, false);
}

Value lower_image_access(Builder& builder, const Node& node) {
  const Type* image = node.operand(0)->type;
  if (image->is_pointer()) image = image->element;
  if ((image->type_flags & kHasWide & builder.plan().lowered_types()) != 0) {
    cannot_lower(builder.module(), node,
                 "the image has 64-bit texels, and a 32-bit image type does not match its format");
  }
  if (node.type->is_struct() && node.type->element_count() != 0 &&
      (node.type->element_type(0)->type_flags & kHasNarrow) != 0) {
    cannot_lower(builder.module(), node,
                 "the residency code is narrower than 32 bits, and truncating it may change it");
  }
  return lower_by_widening(builder, node);
}

Value lower_derivative(Builder& builder, const Node& node) {
  return node.type->width == 16 ? lower_by_widening(builder, node) : nullptr;
}

// With storage16 lowered, the interpolant is a float already and only the offset may be a half.
Value lower_interpolation(Builder& builder, const Node& node) {
  if (!builder.plan().lowers_type(node.type)) return lower_by_widening(builder, node);
  cannot_lower(builder.module(), node,
               "interpolating a 16-bit input needs the Float16 capability; lower storage16 too, "
               "which makes the input a 32-bit float");
}

}  // namespace spvlower
