#pragma once

#include <optional>

#include "ir/type.hpp"

namespace spvlower {

// The size of the type's widest scalar or address, which is the least that any layout aligns it to.
uint32_t scalar_alignment(const Type* type);

// What a struct's decorations say about where each member lies.
struct MemberLayout {
  std::optional<uint32_t> offset;
  uint32_t matrix_stride = 0;
  bool row_major = false;
};
std::vector<MemberLayout> member_layouts(const Type* type);

}  // namespace spvlower
