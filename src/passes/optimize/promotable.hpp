#pragma once

#include "ir/op_table.hpp"

// Predicates shared by the passes that turn memory into SSA values.
namespace spvlower {

// Larger values would only turn into long chains of inserts.
inline constexpr uint32_t kMaxPromotedLeaves = 16;

inline bool points_to_promotable(const Node& pointer, TypeFlags storage_only) {
  const Type& type = *pointer.type;
  return type.is_pointer() && type.storage() == StorageClass::Function &&
         pointer.find_decoration(Decoration::Volatile) == nullptr &&
         type.element->leaf_count <= kMaxPromotedLeaves && type.element->op != Op::TypeVoid &&
         (type.element->type_flags & (kHasHandle | kHasOpaque | kHasUnsized | storage_only)) == 0;
}

// An access chain whose indices are all constant and in bounds.
inline bool is_constant_access_chain(const Node& instruction) {
  if (instruction.op != Op::AccessChain && instruction.op != Op::InBoundsAccessChain) return false;
  const Type* type = instruction.operand(0)->type->element;
  for (const Node* index : instruction.operands().subspan(1)) {
    if (!index->has(kKnown) || index->constant_value() >= type->element_count()) return false;
    type = type->element_type(index->constant_value());
  }
  return true;
}

inline bool is_volatile_access(const Node& load_or_store) {
  const size_t mask_index = load_or_store.op == Op::Load ? 1 : 2;
  return load_or_store.operand_count > mask_index &&
         has_bit(load_or_store.literal(mask_index), MemoryAccess::Volatile);
}

}  // namespace spvlower
