#pragma once

#include <optional>

#include "passes/memory/memory_address.hpp"

namespace spvlower {

// Between an untyped address and two words.
Value cast_untyped_address(Builder& builder, Value value, Type* type);

// Converts between buffer device addresses and kPhysical addresses. Each access casts its address
// to a block whose one member has the Coherent and Volatile decorations of the old members.
class PhysicalPointers {
 public:
  // `atomic_types` have emulated atomics, which need their words even if their storage is kept.
  PhysicalPointers(const Context& context, TypeFlags atomic_types)
      : module_(context.module), plan_(context.plan), atomic_types_(atomic_types) {}

  // Whether `user` cannot keep its physical pointer operand.
  bool needs_rewriting(const Node& user, const Node& pointer) const;
  MemoryAddress make_address(Builder& builder, Value pointer) const;

  // Whether the pointee needs no lowering, so that a typed pointer can access it.
  bool is_native(const MemoryAddress& address) const;
  // A pointer of this type; null for a matrix, whose layout a pointer cannot carry.
  Value make_pointer(Builder& builder, const MemoryAddress& address, Type* type);
  // The same byte as a kWords address, for an access with this alignment.
  MemoryAddress to_word_address(Builder& builder, MemoryAddress address, uint32_t alignment);
  // Casts the base of such an address to words, once its qualifiers are final.
  WordAddress get_word_address(Builder& builder, const MemoryAddress& address);

 private:
  bool is_rewritten_pointee(Type* pointee) const;
  Type* get_block_pointer_type(Type* member, Qualifiers qualifiers);

  Module& module_;
  const LoweringPlan& plan_;
  TypeFlags atomic_types_;
  mutable TypeLayouts layouts_;
  std::map<std::pair<uint32_t, Qualifiers>, Type*> block_pointer_types_;  // By member type index.
};

}  // namespace spvlower
