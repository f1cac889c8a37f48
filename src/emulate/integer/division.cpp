#include "emulate/integer/division.hpp"

#include <bit>

#include "analysis/known_bits.hpp"
#include "rewrite/helper_function.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kInlineDivisions = 12;
constexpr HelperKind kDivideU64{"divide_u64"};

// floor(n / divisor) for n up to `max_dividend`: a wide multiplication, where the rounded-up
// reciprocal fits a word and its error cannot reach the next quotient.
Int divide_word(Int n, uint32_t divisor, uint64_t max_dividend) {
  if (max_dividend < divisor) return n.make_constant(0);
  for (uint32_t shift = 0; shift < 32 && uint64_t{1} << shift < divisor; ++shift) {
    const uint64_t scale = uint64_t{1} << (32 + shift);
    const uint64_t reciprocal = scale / divisor + 1;
    if ((reciprocal * divisor - scale) * max_dividend < scale)
      return multiply_high(n, reciprocal) >> shift;
  }
  return apply(Op::UDiv, n, divisor);
}

// Corrects a quotient that is at most 1 too small, given its remainder.
Division correct_quotient(U64 quotient, U64 remainder, U64 divisor) {
  // If twice the divisor fits a word, so does the remainder.
  if (divisor.get_possible_ones() >> 31 == 0) {
    const Int correction = select(remainder.lo < divisor.lo, 0, 1);
    return {quotient + widen(correction), widen(min(remainder.lo, remainder.lo - divisor.lo))};
  }
  const Bool exact = remainder < divisor;
  const U64 reduced = remainder - divisor;
  return {quotient + widen(select(exact, 0, 1)), select(exact, remainder, reduced)};
}

Division divide_by_constant(U64 n, U64 d) {
  const uint64_t divisor = d.get_possible_ones();
  if (std::has_single_bit(divisor)) {
    return {n >> static_cast<uint64_t>(std::countr_zero(divisor)),
            n & n.make_constant(divisor - 1)};
  }
  const U64 reciprocal = n.make_constant(~uint64_t{0} / divisor);
  if (divisor >= 1 << 30) {
    const U64 quotient = multiply_high(n, reciprocal);
    return correct_quotient(quotient, n - quotient * d, d);
  }
  // Each of the three truncations, and the product left out, loses less than one. What remains is
  // then below four times the divisor, so it fits a word and the low words suffice.
  const auto word_divisor = static_cast<uint32_t>(divisor);
  Int estimate = n.hi * reciprocal.hi;
  estimate = estimate + multiply_high(n.hi, reciprocal.lo);
  estimate = estimate + multiply_high(n.lo, reciprocal.hi);
  const Int residual = n.lo - estimate * d.lo;
  const Int correction = divide_word(residual, word_divisor, 4 * divisor - 1);
  return {{estimate + correction, divide_word(n.hi, word_divisor, n.hi.get_possible_ones())},
          widen(residual - correction * d.lo)};
}

// Long division in base 2^32, with each digit found by two float estimates and one correction.
//
// Whatever the rounding mode, a conversion, product or sum is within u = 2^-23 of the exact value
// and a division within 2.5u, so an estimate is within 9u. The reciprocal is made 16u too small, so
// that no estimate is too large and each is too small by less than 2^-18 of itself. One estimate
// therefore leaves at most 2^14 + 1 of a 32-bit digit, and a second at most 1.
Division divide_by_estimate(U64 n, U64 d) {
  const PreciseScope precise(n.builder());
  const auto approximate = [](U64 a) {
    if (a.hi.get_possible_ones() == 0) return to_float(a.lo);
    const Float high = to_float(a.hi) * 0x1p32;
    return high + to_float(a.lo);
  };
  const Float reciprocal = (1 - 0x1p-19) / approximate(d);
  const auto divide_digit = [&](U64 dividend, auto subtract) {
    const Int first = to_int(approximate(dividend) * reciprocal);
    const U64 residual = subtract(dividend, first);
    const Int second = to_int(approximate(residual) * reciprocal);
    const Division result = correct_quotient(widen(first + second), subtract(residual, second), d);
    return Division{widen(result.quotient.lo), result.remainder};
  };
  // The high digit is zero unless the divisor fits a word, so words suffice for it.
  const auto subtract_word = [&](U64 residual, Int factor) {
    return widen(residual.lo - factor * d.lo);
  };
  const bool has_high_digit =
      n.hi.get_possible_ones() >= std::max<uint64_t>(least_value(d.lo.value), 1) &&
      least_value(d.hi.value) == 0;
  const Division high = has_high_digit ? divide_digit(widen(n.hi), subtract_word)
                                       : Division{n.make_constant(0), widen(n.hi)};
  const Division low = divide_digit({n.lo, high.remainder.lo}, [&](U64 residual, Int factor) {
    return residual - widen(factor) * d;
  });
  const U64 remainder = d.hi.get_possible_ones() == 0 ? widen(low.remainder.lo) : low.remainder;
  return {{low.quotient.lo, high.quotient.lo}, remainder};
}

Int negate_if(Int a, Int mask) { return (a ^ mask) - mask; }
Int abs(Int a) { return apply(Op::GlslSAbs, a); }
Int get_sign_mask(U64 a) { return get_sign_mask(a.hi); }

template <class Number, class Divide>
Number divide_magnitudes(Op op, Number n, Number d, Divide divide) {
  const Int n_sign = get_sign_mask(n);
  const Int d_sign = get_sign_mask(d);
  const Number n_magnitude = abs(n);
  const Number d_magnitude = abs(d);
  const auto [quotient, remainder] = divide(n_magnitude, d_magnitude);
  if (op == Op::SDiv) return negate_if(quotient, n_sign ^ d_sign);
  const Number residual = negate_if(remainder, n_sign);
  if (op == Op::SRem) return residual;
  const Bool signs_differ = n_sign != d_sign;
  const Bool wraps = signs_differ & (remainder != n.make_constant(0));
  return select(wraps, residual + d, residual);
}

}  // namespace

Division divide(U64 dividend, U64 divisor) {
  Builder& builder = dividend.builder();
  if (dividend.hi.get_possible_ones() == 0 && divisor.hi.get_possible_ones() == 0) {
    return {widen(apply(Op::UDiv, dividend.lo, divisor.lo)),
            widen(apply(Op::UMod, dividend.lo, divisor.lo))};
  }
  if (divisor.is_constant() && divisor.get_possible_ones() != 0)
    return divide_by_constant(dividend, divisor);
  Type* result_type = builder.module().uint_type(32, 4);
  Value words = inline_or_call(
      builder, kDivideU64, kInlineDivisions, result_type, {pack_pair(dividend), pack_pair(divisor)},
      [&](Builder& inner, Operands pairs) {
        const U64 n = split(inner, pairs[0]);
        const auto [q, r] = divide_by_estimate(n, split(inner, pairs[1]));
        return inner.construct(result_type, {q.lo.value, q.hi.value, r.lo.value, r.hi.value});
      });
  const auto get_element = [&](uint32_t index) {
    return as_int(builder, builder.extract(words, index));
  };
  return {{get_element(0), get_element(1)}, {get_element(2), get_element(3)}};
}

U64 divide_signed(Op op, U64 dividend, U64 divisor) {
  return divide_magnitudes(op, dividend, divisor, divide);
}

Int divide_signed(Op op, Int dividend, Int divisor) {
  return divide_magnitudes(op, dividend, divisor, [](Int n, Int d) {
    return std::pair{apply(Op::UDiv, n, d), apply(Op::UMod, n, d)};
  });
}

}  // namespace spvlower
