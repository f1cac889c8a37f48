#pragma once

#include "emulate/float/float64/control.hpp"
#include "emulate/float/modes.hpp"
#include "emulate/integer/u64.hpp"

// Unpacking and packing the bits of a double. Exponents are biased, a significand has
// its leading one at bit 52, and a sign is the top bit of a word whose other bits are ignored.
namespace spvlower::f64 {

inline constexpr uint32_t kBias = 1023;
inline constexpr uint32_t kMaxExponent = 2047;
// Of the high word.
inline constexpr uint32_t kFractionBits = 20;
inline constexpr uint32_t kLeadingOne = 1 << kFractionBits;
inline constexpr uint32_t kSign = 0x80000000;
inline constexpr uint32_t kOne = kBias << kFractionBits;
inline constexpr uint32_t kInfinity = kMaxExponent << kFractionBits;
inline constexpr uint32_t kQuietNan = kInfinity | kLeadingOne >> 1;

// Whether the fast paths round correctly. In Fp64Mode::kFast they omit the low-order bits.
inline bool is_exact(Int any) { return get_fp64_mode(*any.builder) != Fp64Mode::kFast; }
inline bool rounds_toward_zero(Int any) {
  return get_float_modes(*any.builder, 64).rounds_toward_zero;
}

// The call of a helper function of this kind that returned `a`, or null.
Value find_source_call(U64 a, const HelperKind& kind);

// `base`, with `count` bits from `offset` up replaced by the lowest of `bits`.
Int insert(Int base, IntOperand bits, IntOperand offset, IntOperand count);
Int clamp_signed(Int a, IntOperand low, IntOperand high);
inline Int max_signed(Int a, IntOperand b) { return apply(Op::GlslSMax, a, b); }
// The 32 bits from `offset` up, which is from 1 to 31.
inline Int extract_word(U64 a, uint32_t offset) {
  return insert(a.lo >> offset, a.hi, 32 - offset, offset);
}
// `a`, made odd if `sticky_bits` is not zero. Rounding the result at a higher bit is then correct.
inline Int add_sticky_bit(Int a, Int sticky_bits) { return a | min(sticky_bits, 1); }

inline Int get_exponent(U64 a) { return extract_bits(a.hi, kFractionBits, 11); }
// These two assume a normal number. The second gives the top 32 bits.
inline U64 get_significand(U64 a) { return {a.lo, insert(a.hi, 1, kFractionBits, 12)}; }
inline Int get_significand_top(U64 a) { return extract_word(a, 21) | kSign; }
// One word that compares with zero and with infinity as the magnitude does.
inline Int get_magnitude_key(U64 a) { return add_sticky_bit(a.hi & ~kSign, a.lo); }
inline U64 copy_sign(U64 a, Int sign) { return {a.lo, insert(sign, a.hi, 0, 31)}; }

inline Bool is_zero(U64 a) { return (a.hi << 1 | a.lo) == 0; }
inline U64 make_signed_zero(Int sign) { return {sign.make_constant(0), sign & kSign}; }

// The sign bit of a square is clear, and stays so along a chain of operations. Known bits do not
// look into helper functions, so their callers record it.
inline bool is_known_positive(U64 a) { return a.hi.get_possible_ones() < kSign; }
inline U64 mark_positive_if(bool positive, U64 a) {
  if (positive && !a.hi.is_constant()) a.hi.value->possible_ones &= ~kSign;
  return a;
}

// Products and quotients of numbers with these exponents, about 1e-154 to 1e154, are normal.
inline constexpr uint32_t kMinMidrangeExponent = 512;
Bool have_midrange_exponents(std::initializer_list<U64> numbers);

// Any double with a normal significand. Zero and infinity are powers of two so far out of range
// that pack() maps them back to zero and infinity.
struct Unpacked {
  U64 significand;
  Int exponent;  // Signed.
};
inline constexpr uint32_t kZeroExponent = 0U - (1 << 14);
inline constexpr uint32_t kInfinityExponent = 1 << 16;
inline constexpr uint32_t kNanExponent = 1 << 18;
// No operation on finite, non-zero operands gives pack() an exponent this large.
inline constexpr uint32_t kMinInfiniteExponent = 1 << 13;
Unpacked unpack(U64 a);

// Rounds `magnitude`, whose bit 63 has the signed `exponent`, to a double.
U64 pack(Int sign, Int exponent, U64 magnitude);
inline U64 set_nan_if(Bool invalid, U64 a) { return {a.lo, select(invalid, kQuietNan, a.hi)}; }

// A number shifted until bit 63 is set, and where that bit was. Zero stays zero.
struct Normalized {
  U64 bits;
  Int top_bit;
};
Normalized normalize(U64 a);
// The shift itself, given the number of the high word's highest bit.
U64 shift_to_top(U64 a, Int top);

// A significand and, left-aligned in `discarded`, the bits below it. Bit 0 of `discarded` is
// ignored.
struct Unrounded {
  U64 kept;
  Int discarded;
};
Unrounded shift_out(U64 a, uint32_t count);
// One if rounding to nearest even increments `kept`, else zero.
Int get_rounding_increment(Int kept, Int discarded);
// In the rounding mode of doubles.
inline U64 round_significand(Unrounded a) {
  if (rounds_toward_zero(a.discarded)) return a.kept;
  return a.kept + widen(get_rounding_increment(a.kept.lo, a.discarded));
}
// The bits of a positive double. The leading one, and any carry out of it, add to the exponent.
inline U64 assemble(Int exponent_less_one, U64 significand) {
  return {significand.lo, significand.hi + (exponent_less_one << kFractionBits)};
}

struct U96 {
  Int lo;
  Int mid;
  Int hi;
};
// `count` is from 1 to 31, and `complement` is 32 - count.
U96 shift_left(U96 a, Int count, Int complement);
// `a` and a word of zeros below it, shifted right by a count from 0 to 31.
U96 shift_right_exactly(U64 a, Int count, bool is_signed);

}  // namespace spvlower::f64
