#pragma once

#include "driver/compile.hpp"
#include "spvlower/spvlower.h"

namespace spvlower {

// Empty if `data` is null.
inline std::span<const std::byte> make_byte_span(const void* data, size_t size) {
  return {static_cast<const std::byte*>(data), data == nullptr ? 0 : size};
}

// Null means the defaults. The result points into `input`'s arrays. Throws kBadOptions.
CompileOptions convert_options(const spvlower_options* input);

}  // namespace spvlower
