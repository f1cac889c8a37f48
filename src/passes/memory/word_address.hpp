#pragma once

#include "emulate/values.hpp"
#include "passes/memory/type_view.hpp"

namespace spvlower {

// An access chain that is not emitted yet. Emitting it whole for each access puts NonUniform on
// the descriptor index and the accessed pointer together, whichever old chain was decorated.
struct AccessPath {
  Value base = nullptr;
  Values indexes;
  uint8_t flags = 0;

  void append(Builder& builder, Value index);
  Type* get_pointee_type() const;
  // `type` is the pointer type, if it is not the plain pointer to the pointee.
  Value emit(Builder& builder, Type* type = nullptr) const;
};

// A byte of a segment: 4 * (words + word_offset) + bytes + byte_offset. The constants are separate
// so that adjacent accesses are known to share a word. `words` and `bytes` may be null.
struct WordAddress {
  AccessPath path;  // To the struct that contains the segment, or to the segment itself.
  const WordSegment* segment = nullptr;
  Value words = nullptr;
  Value bytes = nullptr;
  uint32_t word_offset = 0;
  uint32_t byte_offset = 0;

  // Adds `index * stride` bytes; `index` is signed.
  void advance(Builder& builder, Value index, Value stride);
  Int get_byte_offset(Builder& builder) const;
};

// A word, and the bit at which a value starts in it.
struct WordLocation {
  Value pointer;
  Value vector_pointer;  // To the unit, if that is a vector and this word is its first; else null.
  Int dynamic_shift;
  uint32_t shift;
  // Set, and `pointer` null, if a dynamic index selects among several members of a uniform block.
  Value loaded = nullptr;
};

// Locates a scalar of `size` bytes, or one word of a wider one, `offset` bytes after `address`.
WordLocation locate_word(Builder& builder, const WordAddress& address, uint32_t offset,
                         uint32_t size);

// The number of bytes in a segment that is a runtime array, rounded down to a word.
Int get_runtime_size(Builder& builder, const WordAddress& address);

}  // namespace spvlower
