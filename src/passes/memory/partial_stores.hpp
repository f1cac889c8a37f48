#pragma once

#include "ir/memory_operands.hpp"
#include "passes/memory/word_address.hpp"

namespace spvlower {

// Stores of 1, 2 or 4 bytes at constant distances from one another, which are emitted together so
// that the words they fill need no atomics.
class StoreGroup {
 public:
  StoreGroup(const WordAddress& address, const MemoryOperands& access, uint32_t source_location)
      : address_(address), access_(access), source_location_(source_location) {}

  Value get_base() const { return address_.path.base; }
  // Returns false, and changes nothing, if the store is at an unknown distance or overlaps another.
  // The bits above `size` bytes must be zero.
  bool add_store(const WordAddress& address, uint32_t offset, uint32_t size, Int bits,
                 const MemoryOperands& access);
  void emit_stores(Builder& builder);

 private:
  struct Store {
    int32_t offset;  // From `address_`.
    uint32_t size;
    Int bits;
  };

  uint32_t count_full_words(uint32_t misalignment) const;
  bool emit_for_each_alignment(Builder& builder) const;
  void emit_at(Builder& builder, const WordAddress& address) const;

  WordAddress address_;
  MemoryOperands access_;
  uint32_t source_location_;
  std::vector<Store> stores_;
};

// Writes the bits of `mask`, shifted by `word.dynamic_shift`, and no others.
void emit_masked_store(Builder& builder, const WordLocation& word, uint32_t mask, Int bits,
                       const MemoryOperands& access);

// The operands of an access to one word through `pointer`.
MemoryOperands get_word_operands(MemoryOperands access, const Node* pointer);

}  // namespace spvlower
