#include "ir/type.hpp"

#include <algorithm>
#include <limits>

namespace spvlower {
namespace {

void describe_number(Type& type) {
  const uint32_t width = type.literal(0);
  const bool is_int = type.op == Op::TypeInt;
  const bool plain = is_int || type.operand_count == 1;
  if (!plain || !(width == 16 || width == 32 || width == 64 || (is_int && width == 8))) {
    type.type_flags = kHasOpaque;
    if (width == 16) type.type_flags |= kHasOpaque16;
    if (width == 8) type.type_flags |= kHasOpaque8;
    return;
  }
  type.scalar = is_int ? Scalar::kInt : Scalar::kFloat;
  type.width = static_cast<uint8_t>(width);
  type.component_count = 1;
  type.is_signed = is_int && type.literal(1) != 0;
  if (width == 64) type.type_flags = is_int ? kHasInt64 : kHasFloat64;
  if (width == 32) type.type_flags = kHasWord;
  if (width == 16) type.type_flags = is_int ? kHasInt16 : kHasFloat16;
  if (width == 8) type.type_flags = kHasInt8;
}

void describe_vector(Type& type) {
  const uint32_t component_count = type.literal(1);
  if (!type.element->is_scalar() || component_count > 4) {
    type.type_flags |= kHasOpaque;
    return;
  }
  type.scalar = type.element->scalar;
  type.width = type.element->width;
  type.is_signed = type.element->is_signed;
  type.component_count = static_cast<uint8_t>(component_count);
  if (component_count == 3) type.type_flags |= kHasVec3;
  if (type.width == 64) type.type_flags |= type.is_int() ? kHasInt64Vector : kHasFloat64Vector;
}

bool is_handle(Op op) {
  return op == Op::TypeImage || op == Op::TypeSampler || op == Op::TypeSampledImage ||
         op == Op::TypeAccelerationStructureKHR || op == Op::TypeRayQueryKHR;
}

}  // namespace

void describe_type(Type& type) {
  uint64_t leaf_count = 0;
  type.type_flags = type.reachable_type_flags = type.depth = 0;
  for (Value operand : type.operands()) {
    if (!is_type(operand->op)) continue;
    const auto* element = static_cast<const Type*>(operand);
    type.reachable_type_flags |= element->reachable_type_flags;
    if (type.is_address()) continue;  // These may form cycles.
    type.depth = std::max(type.depth, static_cast<uint16_t>(element->depth + 1));
    if (!type.is_pointer()) type.type_flags |= element->type_flags;
    leaf_count += element->leaf_count;
  }
  switch (type.op) {
    case Op::TypeBool:
      type.scalar = Scalar::kBool;
      type.width = type.component_count = 1;
      type.type_flags = kHasBool;
      break;
    case Op::TypeInt:
    case Op::TypeFloat: describe_number(type); break;
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
      type.element = type.operand_type(0);
      if (type.op == Op::TypeVector) describe_vector(type);
      if (type.element_count() == 0) type.type_flags |= kHasUnsized;
      leaf_count *= type.element_count();
      break;
    case Op::TypePointer:
      type.element = type.operand_type(1);
      type.type_flags = type.is_address() ? kHasAddress : kHasHandle;
      leaf_count = 1;
      break;
    case Op::TypeVoid:
    case Op::TypeStruct:
    case Op::TypeFunction: break;
    default: type.type_flags |= is_handle(type.op) ? kHasHandle : kHasOpaque;
  }
  type.reachable_type_flags |= type.type_flags;
  type.leaf_count = static_cast<uint32_t>(
      std::clamp<uint64_t>(leaf_count, 1, std::numeric_limits<uint32_t>::max()));
}

}  // namespace spvlower
