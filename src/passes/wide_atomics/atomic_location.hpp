#pragma once

#include <map>

#include "emulate/values.hpp"

namespace spvlower {

// The memory that an atomic in a buffer accesses.
struct AtomicLocation {
  Value variable = nullptr;  // Null for a buffer device address, or if it cannot be determined.
  Values descriptor_indexes;
  Values indexes;  // Into the block.
  bool is_non_uniform = false;
};

AtomicLocation find_atomic_location(Value pointer);

// Decides which atomics of a module can access the same bytes. Variables with different bindings
// overlap only if they are decorated Aliased.
class AtomicAliasing {
 public:
  explicit AtomicAliasing(const std::vector<Value>& buffer_atomics);

  // Whether the atomic's result is unused, and so is that of every atomic that can access the same
  // bytes, all of which are 64-bit operations of one commutative kind.
  bool is_unobserved(const Node& atomic) const;

  // Whether every location has a single byte offset, from which its lock can be chosen.
  bool has_unique_offsets() const { return !has_unknown_aliases_; }

  void record_used_result(const Node& atomic);

 private:
  using Key = std::vector<uint32_t>;  // The set, the binding, and the index of each struct member.

  Key make_key(const Node& atomic) const;

  bool has_unknown_aliases_ = false;
  std::map<Key, Value> variables_by_binding_;  // Null if several variables have the binding.
  std::map<Key, Op> kinds_;                    // Nop if the value can be observed.
};

// Pointers to the halves of a 64-bit integer in a buffer.
struct WordPair {
  Value low_pointer;
  Value high_pointer;
  Int word_index;  // Of the low half, in the descriptor's range or the address space.
};

// Declares, for each buffer variable, an aliased view of it as an array of words.
class AtomicWordViews {
 public:
  WordPair locate_words(Builder& builder, const Node& atomic);

 private:
  Value get_view(Module& module, Node& variable);

  std::map<Value, Value> views_;
  Type* address_type_ = nullptr;
};

// A storage buffer variable with one runtime array of words, in `descriptor_type`'s array levels.
Value add_word_buffer(Module& module, const Type* descriptor_type, uint32_t set, uint32_t binding);

}  // namespace spvlower
