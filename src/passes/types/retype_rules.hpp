#pragma once

#include "ir/type.hpp"

// Which instructions stay valid when their types change.
namespace spvlower {

// Whether the instruction only moves or addresses values, and so accepts the mapped type of its
// result and of every operand.
bool is_type_agnostic(Op op);

// Whether an instruction that is not type-agnostic accepts a pointer of type `actual` in place of
// one of type `original`.
bool accepts_retyped_pointer(Op op, const Type& original, const Type& actual);

// Whether the instruction is non-semantic and, unlike DebugPrintf, has no visible effect.
bool is_removable_non_semantic(const Node& instruction);

// Image instructions are lowered to 32-bit texels before their images are retyped.
inline bool is_image_type(const Type& type) {
  return type.op == Op::TypeImage || type.op == Op::TypeSampledImage;
}

}  // namespace spvlower
