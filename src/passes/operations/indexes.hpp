#pragma once

#include "rewrite/builder.hpp"

namespace spvlower {

// The instruction with its integer operands of lowered types, from position `first` on, converted
// to 32 bits; null if it has none. These operands are indexes or counts, whose width is free.
Value lower_index_operands(Builder& builder, const Node& node, size_t first);

// Rejects `user` if the module uses 64-bit indexing and `index` may not fit a signed word. Without
// that mode the device may truncate the index itself.
void require_32_bit_index(const Module& module, const Node& user, const Node& index);

Value lower_array_length(Builder& builder, const Node& node);

}  // namespace spvlower
