#pragma once

#include "passes/memory/aliasing.hpp"
#include "passes/memory/partial_stores.hpp"

namespace spvlower {

// The number of words that hold a scalar, a vector or an address.
size_t get_word_count(const Type* type);

// Loads and stores scalars and vectors in word segments, within one block at a time. It caches
// loaded words and defers partial stores until an access that may alias them, or `flush`.
class WordAccess {
 public:
  // The components of a vector are `component_stride` bytes apart.
  Value load(Builder& builder, const WordAddress& address, Type* type, uint32_t component_stride,
             const MemoryOperands& access);
  void store(Builder& builder, const WordAddress& address, Value value, uint32_t component_stride,
             const MemoryOperands& access);

  // The same for a scalar of 1, 2 or 4 bytes whose type the module need not have. A load leaves
  // the bits above it unspecified, and a store requires them to be zero.
  Int load_bits(Builder& builder, const WordAddress& address, uint32_t offset, uint32_t size,
                const MemoryOperands& access);
  void store_bits(Builder& builder, const WordAddress& address, uint32_t offset, uint32_t size,
                  Int bits, const MemoryOperands& access);

  // Call before a plain load or store that is emitted elsewhere.
  void prepare_access(Builder& builder, const Node* pointer, bool writes);
  // Call before any other instruction that may access the memory, and before control flow.
  void flush(Builder& builder);

 private:
  // `pointer` is the word's, or its vector's.
  Value load_cached(Builder& builder, const WordLocation& word, Value pointer,
                    const MemoryOperands& access);
  Value load_narrow(Builder& builder, const WordAddress& address, Type* type,
                    uint32_t component_stride, const MemoryOperands& access);
  // Emits the deferred stores that `pointer` may alias; all of them if it is null.
  void complete_stores(Builder& builder, const Node* pointer);
  void forget_loads(const Node* pointer);

  std::vector<std::pair<Value, Value>> loaded_;  // Pointer and value.
  std::vector<StoreGroup> groups_;               // No two of them alias.
  AliasAnalysis aliases_;
};

}  // namespace spvlower
