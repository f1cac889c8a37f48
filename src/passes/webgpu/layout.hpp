#pragma once

#include <vector>

#include "ir/type.hpp"

// WGSL's rules for laying out memory, which a shader can change only by padding struct members.
namespace spvlower {

struct WgslLayout {
  uint64_t size;  // With one element in a runtime array.
  uint32_t alignment;
};

WgslLayout get_wgsl_layout(const Type* type);

// Whether a WGSL type can have the offsets and strides that `type` is decorated with.
bool is_declarable_in_wgsl(const Type* type, bool is_uniform);

// For each member of a struct, the @size that puts the next at its Offset; 0 if it needs none.
std::vector<uint32_t> get_wgsl_size_attributes(const Type* type);

}  // namespace spvlower
