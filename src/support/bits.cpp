#include "support/bits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace spvlower {

double half_to_double(uint16_t half) {
  const int exponent = half >> 10 & 31;
  const int fraction = half & 1023;
  double size = std::ldexp(exponent == 0 ? fraction : fraction + 1024, std::max(exponent, 1) - 25);
  if (exponent == 31) {
    using Limits = std::numeric_limits<double>;
    size = fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
  }
  return (half & 0x8000) != 0 ? -size : size;
}

uint16_t double_to_half(double value) {
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::fabs(value);
  if (std::isnan(value)) return static_cast<uint16_t>(sign | 0x7e00);
  if (size >= 65520) return static_cast<uint16_t>(sign | 0x7c00);
  const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
  const auto significand = static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  return static_cast<uint16_t>(sign | (((exponent + 14) << 10) + significand));
}

uint32_t widen_half(uint64_t half) {
  const auto bits = static_cast<uint16_t>(half);
  if ((bits & 0x7c00) == 0x7c00) return (bits & 0x8000U) << 16 | 0x7f800000 | (bits & 0x3ffU) << 13;
  return std::bit_cast<uint32_t>(static_cast<float>(half_to_double(bits)));
}

}  // namespace spvlower
