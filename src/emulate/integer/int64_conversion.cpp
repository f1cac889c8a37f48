#include "emulate/integer/int64_conversion.hpp"

namespace spvlower {
namespace {

// The word of `a` that starts `leading_bit_count` bits below its top, rounded to odd: a set bit
// further down sets the lowest bit. Converting that rounds as the whole number would.
Int extract_top_word(U64 a, Int leading_bit_count) {
  const Int sticky = min(a.lo << leading_bit_count, 1);
  const Int low = a.lo >> 1 >> (leading_bit_count ^ 31);
  return (a.hi << leading_bit_count) | low | sticky;
}

// Some drivers convert an unsigned word through a signed one, and round twice if its top bit is
// set.
Float convert_rounding_once(Int word, uint32_t width) {
  if (width == 64 || word.get_possible_ones() >> 31 == 0) return to_float(word, width);
  const Float high = to_float(word & ~0xffU);
  return high + to_float(word & 0xff);
}

}  // namespace

Float to_float(U64 a, bool is_signed, uint32_t width) {
  const PreciseScope precise(a.builder());
  const auto from_word = [&](Int word) {
    return is_signed ? to_float_signed(word, width) : convert_rounding_once(word, width);
  };
  if (a.hi.get_possible_ones() == 0) return convert_rounding_once(a.lo, width);
  if (width == 64) {
    const Float high = from_word(a.hi) * 0x1p32;
    return high + to_float(a.lo, width);
  }
  const Bool fits_word = a.hi == (is_signed ? get_sign_mask(a.lo) : a.lo.make_constant(0));
  const Int leading_bit_count =
      is_signed ? 30 - apply(Op::GlslFindSMsb, a.hi) : 31 - find_highest_bit(a.hi);
  const Float rounded = from_word(select(fits_word, a.lo, extract_top_word(a, leading_bit_count)));
  const Int dropped =
      is_signed ? select(fits_word, 0, 32 - leading_bit_count) : 32 - leading_bit_count;
  return float_from_bits(get_bits(rounded) + (dropped << 23));
}

U64 to_u64(Float a, bool is_signed) {
  const PreciseScope precise(*a.builder);
  const Float absolute = is_signed ? abs(a) : a;
  // Every step is exact: the high word has no more significant bits than the float.
  const Int hi = to_int(absolute * 0x1p-32);
  const U64 magnitude{to_int(absolute - to_float(hi, a.type()->width) * 0x1p32), hi};
  if (!is_signed) return magnitude;
  return negate_if(magnitude, get_sign_mask(a.type()->width == 32 ? get_bits(a)
                                                                  : split(*a.builder, a.value).hi));
}

}  // namespace spvlower
