#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace spvlower::layer {

// A SPIR-V module.
using Code = std::span<const uint32_t>;

inline Code make_code_span(const void* words, size_t byte_count) {
  return {static_cast<const uint32_t*>(words), byte_count / sizeof(uint32_t)};
}

}  // namespace spvlower::layer
