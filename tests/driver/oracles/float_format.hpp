// IEEE binary formats on the host. A long double holds every half, float, double and 64-bit
// integer exactly, so a conversion through it rounds once.
#pragma once

#include <cfloat>
#include <cmath>

#include "driver/oracles/kernel.hpp"

namespace spvlower::test {

static_assert(LDBL_MANT_DIG >= 64);

inline constexpr Scalar kHalf = {16, true};
inline constexpr Scalar kFloat = {32, true};
inline constexpr Scalar kDouble = {64, true};

struct FloatFormat {
  explicit FloatFormat(Scalar type)
      : fraction_bits(type.width == 16   ? 10
                      : type.width == 32 ? 23
                                         : 52),
        sign(uint64_t{1} << (type.width - 1)),
        min_normal(uint64_t{1} << fraction_bits),
        infinity(sign - min_normal),
        min_exponent(1 - static_cast<int>(infinity >> fraction_bits) / 2) {}

  bool is_subnormal(uint64_t bits) const { return (bits & ~sign) - 1 < min_normal - 1; }

  int fraction_bits;
  uint64_t sign;
  uint64_t min_normal;
  uint64_t infinity;
  int min_exponent;
};

inline long double decode(Scalar type, uint64_t bits) {
  const FloatFormat format(type);
  const uint64_t magnitude = bits & ~format.sign;
  const int scale = std::max(static_cast<int>(magnitude >> format.fraction_bits) - 1, 0);
  const auto significand = static_cast<long double>(magnitude - scale * format.min_normal);
  long double value = std::ldexp(significand, scale + format.min_exponent - format.fraction_bits);
  if (magnitude >= format.infinity) {
    value = magnitude == format.infinity ? HUGE_VALL : std::nanl("");
  }
  return magnitude == bits ? value : -value;
}

// Rounds to nearest even.
inline uint64_t encode(Scalar type, long double value) {
  const FloatFormat format(type);
  const uint64_t sign = std::signbit(value) ? format.sign : 0;
  if (std::isnan(value)) {
    return format.sign - 1;
  }
  const int exponent = std::max(std::ilogb(value), format.min_exponent);
  if (exponent > 1 - format.min_exponent) {
    return sign | format.infinity;
  }
  // A significand that rounds up to the next power of two carries into the exponent.
  const auto significand = static_cast<uint64_t>(
      std::rint(std::ldexp(std::abs(value), format.fraction_bits - exponent)));
  return sign | ((exponent - format.min_exponent) * format.min_normal + significand);
}

}  // namespace spvlower::test
