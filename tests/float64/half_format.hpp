#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

// IEEE binary16 on the host, independent of the compiler's own conversions.
namespace spvlower::test {

inline double decode_half(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double non_finite = fraction == 0 ? HUGE_VAL : std::nan("");
  const double magnitude = exponent == 31  ? non_finite
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// Rounds once, in the host's current rounding mode.
inline uint64_t encode_half(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  const double magnitude = std::min(std::abs(value), 65535.0);
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  const auto ulp_count =
      static_cast<uint64_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + ulp_count);
}

inline uint64_t flush_half_bits(uint64_t bits) {
  return (bits & 0x7c00) == 0 ? bits & 0x8000 : bits;
}

}  // namespace spvlower::test
