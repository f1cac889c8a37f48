#pragma once

#include <cstdint>

namespace spvlower {

constexpr uint64_t low_mask(uint64_t width) {
  return width >= 64 ? ~uint64_t{0} : (uint64_t{1} << width) - 1;
}

constexpr int64_t sign_extend(uint64_t value, unsigned width) {
  return static_cast<int64_t>(value << (64 - width)) >> (64 - width);
}

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

constexpr uint64_t mix_hash(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

// IEEE binary16. Narrowing rounds to nearest even.
double half_to_double(uint16_t half);
uint16_t double_to_half(double value);
// The bits of the equal float; a NaN keeps its payload.
uint32_t widen_half(uint64_t half);

}  // namespace spvlower
