#pragma once

#include "formats/spirv/decoder.hpp"

namespace spvlower {

// Whether `node` is a type that values can have.
inline bool is_data_type(Value node) {
  return is_type(node->op) && node->op != Op::TypeVoid && node->op != Op::TypeFunction;
}

// Rejects the decoder's current type declaration if `operands` are not valid for it.
void check_type(const Decoder& decoder, Operands operands);

}  // namespace spvlower
