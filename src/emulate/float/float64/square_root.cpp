#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kSquareRootHelper{"f64_square_root"};

// The number is m times an even power of two, with m from 1 up to 4.
struct Radicand {
  U64 bits;     // Only the fraction is read.
  Int is_odd;   // One if the biased exponent is odd, so that m is below 2.
  Int root_hi;  // What to add to the high word of the root's significand.
};

Radicand make_radicand(U64 bits, Int exponent) {
  return {bits, exponent & 1, (exponent + (kBias - 2)) >> 1 << kFractionBits};
}

// Zero, infinity and NaN become 1.0, with a `root_hi` that turns its root into the result.
Radicand make_slow_path_radicand(U64 a) {
  const Unpacked x = unpack(a);
  const Radicand subnormal = make_radicand(x.significand, x.exponent);
  const Int key = add_sticky_bit(a.hi, a.lo);
  const Bool is_subnormal = key - 1 < kLeadingOne;
  const Bool is_not_minus_zero = key != kSign;
  const Int special_result = select(is_not_minus_zero & (key > kInfinity), kQuietNan, a.hi);
  return {select(is_subnormal, subnormal.bits, a.make_constant(0)),
          select(is_subnormal, subnormal.is_odd, 1),
          select(is_subnormal, subnormal.root_hi, special_result - kLeadingOne)};
}

// 2^32 / sqrt(m) from 2^30 m, underestimated by less than 2.01 * 2^-30 of itself. With u = 2^-23,
// the float estimate errs by less than 4u, so a bias of 5u keeps it low for one Newton step in
// integers.
Int estimate_inverse_root(Int m) {
  const PreciseScope precise(*m.builder);
  const Float inverse = apply(Op::GlslInverseSqrt, to_float(m));
  const Int estimate = to_int(inverse * (0x1p47 * (1 - 5 * 0x1p-23)));
  const Int residual = ((1 << 30) - 3) - multiply_high(multiply_high(m, estimate), estimate);
  return estimate + multiply_high(estimate, residual << 1);
}

U64 compute_root(U64 a) {
  const Radicand x = select_path(
      a.hi - kLeadingOne < kInfinity - kLeadingOne,
      [&] { return make_radicand(a, a.hi >> kFractionBits); },
      [&] { return make_slow_path_radicand(a); });
  const Int m = get_significand_top(x.bits) >> x.is_odd;
  const Int m_low = x.bits.lo << (6 - x.is_odd);  // 2^57 m, modulo 2^32.
  const Int inverse = estimate_inverse_root(m);
  // 2^30 sqrt(m), underestimated by less than 6, so that an eighth of its remainder fits a word.
  const Int first = multiply_high(m, inverse);
  const Int remainder = m_low - extract_word(multiply_wide(first, first), 3);
  // The correction in units of 1/64 ULP, with an error below 8 units.
  const Int second = multiply_high(remainder, inverse);
  const bool rounds_to_nearest = is_exact(m) && !rounds_toward_zero(m);
  const Int correction = (rounds_to_nearest ? second : second + 32) >> 6;
  U64 root = U64{first << 22, first >> 10} + widen(correction);
  if (rounds_toward_zero(m)) {
    // `root` is less than one from the true root. It is too large if its square exceeds 2^104 m;
    // they are so close that the low 64 bits of each decide.
    const U64 square = root * root;
    const U64 difference = U64{m.make_constant(0), m_low << 15} - square;
    root = root - widen(difference.hi >> 31);
  } else if (rounds_to_nearest) {
    // No root is a tie. It rounds up if root * (root + 1) is less than 2^104 m; they are so close
    // that the second word of each decides.
    const U64 lowest = multiply_wide(root.lo, root.lo) + widen(root.lo);
    const Int product = lowest.hi + root.hi * (root.lo << 1 | 1);
    root = root + widen((product - (m_low << 15)) >> 31);
  }
  return {root.lo, root.hi + x.root_hi};
}

}  // namespace

U64 compute_square_root(U64 a) {
  return mark_positive_if(is_known_positive(a), call(kSquareRootHelper, compute_root, a));
}

}  // namespace spvlower::f64
