#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kDivideSlowPathHelper{"f64_divide_slow_path"};
constexpr HelperKind kReciprocalHelper{"f64_reciprocal"};
constexpr HelperKind kDivideHelper{"f64_divide"};
constexpr HelperKind kRemainderHelper{"f64_remainder"};
constexpr HelperKind kModuloHelper{"f64_modulo"};

constexpr uint32_t kInlineReciprocals = 64;

// 2^84 over the significand, underestimated by a non-zero error below 3.01 * 2^-31 of itself.
//
// With u = 2^-23, the float estimate errs by at most 6u however the device rounds, so a bias of 7u
// keeps it low. One Newton step in integers, with every truncation downward, refines it.
Int estimate_reciprocal(U64 divisor) {
  const PreciseScope precise(divisor.builder());
  const Int top = get_significand_top(divisor);
  const Int estimate = to_int(0x1p63 * (1 - 7 * 0x1p-23) / to_float(top));
  const Int residual = (kSign - 2) - multiply_high(estimate, top);
  return estimate + multiply_high(estimate, residual << 1);
}

// 2^63 times the quotient of the significands, underestimated by a non-zero error below
// kMaxQuotientError. The first digit's error is below 8, so its remainder fits 56 bits.
constexpr uint32_t kMaxQuotientError = 96;
U64 estimate_quotient(U64 a, U64 b, Int reciprocal) {
  const Int first = multiply_high(get_significand_top(a), reciprocal);
  const U64 subtrahend = widen(first) * get_significand(b);
  const U64 dividend = get_significand(a);
  const U64 remainder = U64{dividend.lo << 31, extract_word(dividend, 1)} - subtrahend;
  const Int second = multiply_high(extract_word(remainder, 24), reciprocal);
  return {second << 4, first + (second >> 28)};
}

U64 divide_fast_path(U64 a, U64 b, Int reciprocal) {
  const bool exact = is_exact(a.lo);
  const U64 low = estimate_quotient(a, b, reciprocal);
  // Truncating an overestimate keeps a representable quotient exact.
  const U64 estimate = exact ? low : low + low.make_constant(kMaxQuotientError);
  const Int at_least_one = estimate.hi >> 31;
  const Int count = at_least_one + 10;
  const Int complement = 22 - at_least_one;
  const Int spilled = estimate.hi << complement;
  U64 significand{estimate.lo >> count | spilled, estimate.hi >> count};
  if (rounds_toward_zero(count)) {
    // The successor is the result unless its product with the divisor exceeds the dividend. The
    // difference is so small that the low 64 bits of each decide.
    const U64 successor = significand + significand.make_constant(1);
    const U64 product = (successor + successor) * get_significand(b);
    const U64 difference = U64{a.lo.make_constant(0), a.lo << complement} - product;
    significand = select(is_negative(difference.hi), significand, successor);
  } else if (exact) {
    // No quotient is a tie. It rounds up if the midpoint above, times the divisor, is less than
    // the dividend; they are so close that the second word of each decides.
    const U64 midpoint{significand.lo << 1 | 1, extract_word(significand, 31)};
    const Int product = (midpoint * get_significand(b)).hi;
    significand = significand + widen((product - (a.lo << complement)) >> 31);
  }
  const Int from_a = get_exponent(a);
  const Int exponent_less_one = from_a - get_exponent(b) + at_least_one + (kBias - 2);
  const U64 magnitude = assemble(exponent_less_one, significand);
  return copy_sign(magnitude, a.hi ^ b.hi);
}

U64 compute_general_quotient(U64 a, U64 b) {
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  const U64 estimate =
      estimate_quotient(x.significand, y.significand, estimate_reciprocal(y.significand));
  // The quotient is less than one away from this, and the remainder says on which side.
  const U64 near = shift_out(estimate, 9).kept + estimate.make_constant(1);
  const U64 product = near * y.significand;
  const U64 side = sign(U64{a.lo.make_constant(0), x.significand.lo << 22} - product);
  const U64 magnitude = near + near + side;
  const Int result_sign = a.hi ^ b.hi;
  const U64 result = pack(result_sign, x.exponent - y.exponent + (kBias + 8), magnitude);

  const Bool is_special = apply(Op::GlslSAbs, x.exponent) > kMaxExponent;
  const Bool have_same_class = is_special & (x.exponent == y.exponent);
  return set_nan_if(have_same_class | (max_signed(x.exponent, y.exponent) == kNanExponent), result);
}

// A zero dividend is the most common special case, so it is tested first.
U64 divide_slow_path(U64 a, U64 b) {
  const Bool is_trivial = is_zero(a);
  return select_path(
      is_trivial & have_midrange_exponents({b}), [&] { return make_signed_zero(a.hi ^ b.hi); },
      [&] { return compute_general_quotient(a, b); });
}

U64 compute_quotient(U64 a, U64 b, Int reciprocal) {
  return select_path(
      have_midrange_exponents({a, b}), [&] { return divide_fast_path(a, b, reciprocal); },
      [&] { return call<Sharing::kSlowPath>(kDivideSlowPathHelper, divide_slow_path, a, b); });
}

// Long division that keeps only the remainder, which stays below twice the divisor.
U64 reduce(U64 dividend, U64 divisor, Int bit_count) {
  constexpr uint32_t kDigitBits = 27;
  struct State {
    U64 remainder;
    Int bit_count;
  };
  Builder& builder = dividend.builder();
  const Int reciprocal = estimate_reciprocal(divisor);
  const auto unfinished = [&](Operands state) {
    return (get_record<State>(builder, state).bit_count != 0).value;
  };
  const auto step = [&](Operands state) {
    const auto [remainder, left] = get_record<State>(builder, state);
    const Int count = min(left, kDigitBits);
    const Int digit = multiply_high(extract_word(remainder, 22), reciprocal) >> (30 - count);
    const U64 subtrahend = widen(digit) * divisor;
    return get_values(State{(remainder << count) - subtrahend, left - count});
  };
  const Values last = loop(builder, get_values(State{dividend, bit_count}), unfinished, step);
  const U64 remainder = get_record<State>(builder, last).remainder;
  const U64 less = remainder - divisor;
  return select(is_negative(less.hi), remainder, less);
}

U64 compute_remainder(U64 a, U64 b) {
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  const Bool is_invalid_dividend = !less_signed(x.exponent, kInfinityExponent);
  const Bool by_zero = is_invalid_dividend | (y.exponent == kZeroExponent);
  const Bool invalid = by_zero | (y.exponent == kNanExponent);
  const Int bit_count = x.exponent - y.exponent;
  return select_path(
      invalid | is_negative(bit_count), [&] { return set_nan_if(invalid, a); },
      [&] {
        const U64 remainder = reduce(x.significand, y.significand, bit_count);
        return pack(a.hi, y.exponent + 11, remainder);
      });
}

U64 compute_modulo(U64 a, U64 b) {
  const U64 remainder = compute_frem(a, b);
  const Bool same_sign = !is_negative(remainder.hi ^ b.hi);
  return select_path(
      same_sign | (get_magnitude_key(remainder) == 0), [&] { return copy_sign(remainder, b.hi); },
      [&] { return add(remainder, b); });
}

}  // namespace

U64 divide(U64 a, U64 b) {
  if (const auto scaled = scale_by_constant(a, b, true)) return *scaled;
  // Outside the helper function, the reciprocal is subject to CSE and loop-invariant code motion.
  Builder& builder = a.builder();
  Value reciprocal =
      inline_or_call(builder, kReciprocalHelper, kInlineReciprocals, b.lo.type(), get_values(b),
                     [](Builder& inner, Operands words) {
                       return estimate_reciprocal(get_record<U64>(inner, words)).value;
                     });
  return mark_positive_if(is_known_positive(a) && is_known_positive(b),
                          call<Sharing::kSpecialized>(kDivideHelper, compute_quotient, a, b,
                                                      as_int(builder, reciprocal)));
}

U64 compute_frem(U64 a, U64 b) { return call(kRemainderHelper, compute_remainder, a, b); }
U64 compute_fmod(U64 a, U64 b) { return call(kModuloHelper, compute_modulo, a, b); }

}  // namespace spvlower::f64
