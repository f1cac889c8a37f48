#pragma once

#include "ir/op_table.hpp"

// Typed and untyped pointers, treated alike.
namespace spvlower {

inline bool is_untyped_pointer(const Type* type) { return type->op == Op::TypeUntypedPointerKHR; }
inline bool is_any_pointer(const Type* type) {
  return type->is_pointer() || is_untyped_pointer(type);
}
inline bool is_physical_pointer(const Type* type) {
  return is_any_pointer(type) && type->storage() == StorageClass::PhysicalStorageBuffer;
}

// Whether the first index of the access chain steps between pointees.
constexpr bool has_element_index(Op op) {
  return op == Op::PtrAccessChain || op == Op::UntypedPtrAccessChainKHR ||
         op == Op::UntypedInBoundsPtrAccessChainKHR;
}

constexpr bool is_untyped_access_chain(Op op) {
  return op == Op::UntypedAccessChainKHR || op == Op::UntypedInBoundsAccessChainKHR ||
         op == Op::UntypedPtrAccessChainKHR || op == Op::UntypedInBoundsPtrAccessChainKHR;
}

// Untyped instructions name a type before their pointer.
constexpr size_t get_pointer_operand_index(Op op) {
  return is_untyped_access_chain(op) || op == Op::UntypedArrayLengthKHR ? 1 : 0;
}

// The type as which an instruction interprets the memory at its pointer operand; null if the
// instruction does not state one.
inline Type* get_interpreted_type(const Node& node) {
  if (get_pointer_operand_index(node.op) == 1) return static_cast<Type*>(node.operand(0));
  if (node.op == Op::Store) return node.operand(1)->type;
  if (node.op == Op::AtomicStore) return node.operands().back()->type;
  if (node.op == Op::RawAccessChainNV) return node.type->element;
  return node.op == Op::Load || is_atomic(node.op) ? node.type : nullptr;
}

// The types that OpCopyMemorySized needs for its size operand and for the units that it copies.
inline TypeFlags get_sized_copy_types(const Node& copy) {
  const Node* size = copy.operand(2);
  return static_cast<TypeFlags>(size->type->type_flags |
                                ((size->possible_ones & 1) != 0 ? kHasInt8 : 0) |
                                ((size->possible_ones & 2) != 0 ? kHasInt16 : 0));
}

// Memory that two stages share without an explicit layout, and whose size a device limits.
constexpr bool is_size_limited_payload(StorageClass storage) {
  constexpr StorageClass kHitObjectAttributeEXT{5411};
  return storage == StorageClass::TaskPayloadWorkgroupEXT ||
         storage == StorageClass::HitAttributeKHR ||
         storage == StorageClass::HitObjectAttributeNV || storage == kHitObjectAttributeEXT;
}

// A logical pointer into a storage class whose variables may be rewritten.
inline bool is_rewritable_pointer(const Type* type) {
  if (!is_any_pointer(type) || is_physical_pointer(type)) return false;
  return has_host_layout(type->storage()) || type->storage() == StorageClass::Workgroup ||
         is_size_limited_payload(type->storage());
}

}  // namespace spvlower
