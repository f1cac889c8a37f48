#include "emulate/float/minifloat.hpp"

#include "emulate/float/half.hpp"
#include "emulate/float/single.hpp"

namespace spvlower {
namespace {

struct MinifloatLayout {
  uint32_t width;
  uint32_t fraction_bits;
  uint32_t min_exponent;  // Of a normal number, with the bias of floats.
  uint32_t max_finite;    // The next encoding is infinity, or NaN in E4M3, which has no infinity.
  uint32_t nan;
};

constexpr MinifloatLayout get_minifloat_layout(MinifloatFormat format) {
  switch (format) {
    case MinifloatFormat::kBFloat16: return {16, 7, 1, 0x7f7f, 0x7fc0};
    case MinifloatFormat::kE5M2: return {8, 2, 127 - 14, 0x7b, 0x7f};
    default: return {8, 3, 127 - 6, 0x7e, 0x7f};
  }
}

}  // namespace

Float widen_minifloat(Int bits, MinifloatFormat format) {
  if (format == MinifloatFormat::kBFloat16) return float_from_bits(bits << 16);
  if (format == MinifloatFormat::kE5M2) return half_to_float(bits << 8);
  // As a half with the same exponent field, an E4M3 is 2^8 times too small.
  const Int magnitude = bits & 0x7f;
  const Int finite = get_bits(half_to_float(magnitude << 7) * 0x1p8);
  const Int result = select(magnitude == 0x7f, f32::kQuietNan, finite);
  return float_from_bits(result | (bits << 24 & f32::kSign));
}

Int narrow_to_minifloat(Float value, MinifloatFormat format, MinifloatRounding rounding) {
  const MinifloatLayout layout = get_minifloat_layout(format);
  const Int magnitude = f32::get_magnitude(value);
  // For a subnormal result, rebiasing leaves the leading one, and more bits are shifted out.
  const Int exponent = layout.min_exponent == 1
                           ? magnitude.make_constant(1)
                           : min(max(magnitude >> f32::kFractionBits, 1), layout.min_exponent);
  const Int rebiased = magnitude - ((exponent - 1) << f32::kFractionBits);
  const Int count =
      min((f32::kFractionBits - layout.fraction_bits + layout.min_exponent) - exponent, 31);
  Int rounded = rebiased >> count;
  if (!rounding.toward_zero) {
    const Int half_ulp = magnitude.make_constant(1) << (count - 1);
    const Int biased = rebiased + (half_ulp - 1);
    rounded = (biased + (rounded & 1)) >> count;
  }
  Int limit = magnitude.make_constant(layout.max_finite + (rounding.saturates ? 0 : 1));
  if (rounding.toward_zero) limit = select(magnitude < f32::kInfinity, layout.max_finite, limit);
  const Int clamped = min(rounded, limit);
  const Int result = select(magnitude > f32::kInfinity, layout.nan, clamped);
  return result | f32::get_sign(value) >> (32 - layout.width);
}

Float integer_to_odd_float(U64 value, bool is_signed) {
  const U64 magnitude = is_signed ? abs(value) : value;
  const Int shift = max(find_highest_bit(magnitude) + 1, 24) - 24;
  const U64 truncated = magnitude >> shift;
  const Int significand = truncated.lo | select((truncated << shift) != magnitude, 1, 0);
  const Int unscaled = get_bits(to_float(significand));
  const Int bits = unscaled + (shift << f32::kFractionBits);
  return float_from_bits(is_signed ? bits | (value.hi & f32::kSign) : bits);
}

}  // namespace spvlower
