#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kMultiplySlowPathHelper{"f64_multiply_slow_path"};
constexpr HelperKind kMultiplyHelper{"f64_multiply"};
constexpr HelperKind kMultiplyAddHelper{"f64_multiply_add"};

struct U128 {
  U64 low;
  U64 high;
};

U128 operator+(U128 a, U128 b) {
  const U64 first = widen(a.low.lo) + widen(b.low.lo);
  const U64 second = widen(a.low.hi) + widen(b.low.hi) + widen(first.hi);
  return {{first.lo, second.lo}, a.high + b.high + widen(second.hi)};
}

// Of two significands: the leading one is bit 104 or 105.
U128 multiply_significands(U64 a, U64 b) {
  const U64 lowest = multiply_wide(a.lo, b.lo);
  const U64 first = multiply_wide(a.hi, b.lo) + widen(lowest.hi);
  const U64 middle = multiply_wide(a.lo, b.hi) + first;
  return {{lowest.lo, middle.lo}, multiply_wide(a.hi, b.hi) + widen(middle.hi)};
}

// A significand, and how far its exponent is above the sum of the factors'.
struct Product {
  U64 significand;
  Int excess;
};

Product compute_rounded_product(U64 a, U64 b) {
  const U64 first = get_significand(a);
  const auto [low, high] = multiply_significands(first, get_significand(b));
  const Int excess = high.hi >> 9;
  const Int count = 12 - excess;
  const U96 top = shift_left({low.hi, high.lo, high.hi}, count, excess + 20);
  const U64 kept{top.mid, top.hi};
  if (rounds_toward_zero(excess)) return {kept, excess};
  const Int sticky = min(low.lo, 1);
  return {kept + widen(get_rounding_increment(kept.lo | sticky, top.lo)), excess};
}

// Three of the partial products are truncated, each by less than 2^-51 of the result.
Product compute_truncated_product(U64 a, U64 b) {
  const Int a_top = a.hi << 11 | kSign;
  const Int b_hi = get_significand(b).hi;
  const Int lowest = multiply_high(a.lo, b.lo) >> 21;
  const Int first = multiply_high(a_top, b.lo) + lowest;
  const Int second = multiply_high(a.lo, b_hi << 11);
  const U64 sum = multiply_wide(a_top, b_hi) + widen(first) + widen(second);
  const Int excess = sum.hi >> kFractionBits;
  const Int count = excess ^ 1;
  const Int spilled = sum.lo >> 31 & count;
  return {{sum.lo << count, sum.hi << count | spilled}, excess};
}

// From the factors' unpacked exponents.
Bool is_invalid_product(Int a, Int b) {
  const Int larger = max_signed(a, b);
  const Bool zero_times_infinity = a + b == kZeroExponent + kInfinityExponent;
  return zero_times_infinity | (larger == kNanExponent);
}

U64 compute_general_product(U64 a, U64 b) {
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  const auto [low, high] = multiply_significands(x.significand, y.significand);
  const Int sticky_bits = low.hi << 22 | low.lo;
  const U64 top{add_sticky_bit(extract_word({low.hi, high.lo}, 10), sticky_bits),
                extract_word(high, 10)};
  const Int sign = a.hi ^ b.hi;
  const U64 result = pack(sign, x.exponent + y.exponent - (kBias - 1), top);
  return set_nan_if(is_invalid_product(x.exponent, y.exponent), result);
}

// A zero factor is the most common special case, so it is tested first.
U64 multiply_slow_path(U64 a, U64 b) {
  const Int a_key = get_magnitude_key(a);
  const Int b_key = get_magnitude_key(b);
  const Bool has_zero = min(a_key, b_key) == 0;
  return select_path(
      has_zero & ((a_key | b_key) < kInfinity), [&] { return make_signed_zero(a.hi ^ b.hi); },
      [&] { return compute_general_product(a, b); });
}

U64 compute_product(U64 a, U64 b) {
  const auto fast_path = [&] {
    const Product product =
        is_exact(a.lo) ? compute_rounded_product(a, b) : compute_truncated_product(a, b);
    static_assert(2 * kMinMidrangeExponent == kBias + 1);
    const Int from_a = get_exponent(a) - kMinMidrangeExponent;
    const Int exponent_less_one =
        from_a + (get_exponent(b) - kMinMidrangeExponent) + product.excess;
    const U64 magnitude = assemble(exponent_less_one, product.significand);
    return copy_sign(magnitude, a.hi ^ b.hi);
  };
  return select_path(have_midrange_exponents({a, b}), fast_path, [&] {
    return call<Sharing::kSlowPath>(kMultiplySlowPathHelper, multiply_slow_path, a, b);
  });
}

// The fused sum is formed in 128 bits. The product stays at the bottom, and the addend, in two's
// complement, moves down to it from bit 124.
constexpr uint32_t kAddendShift = 124 - 104;

struct Factors {
  Unpacked a;
  Unpacked b;
  Unpacked c;
};

struct Terms {
  U128 product;
  U128 addend;
  Int sticky_bits;  // Not zero if one term was rounded down, far below the sum's ULP.
  Int exponent;     // Of bit 104.
};

Factors unpack_factors(U64 a, U64 b, U64 c) {
  const auto fast_path = [](U64 x) { return Unpacked{get_significand(x), get_exponent(x)}; };
  const auto slow_path = [](U64 x) {
    Unpacked unpacked = unpack(x);
    // A zero must be exact here: any non-zero term would change the rounding.
    unpacked.significand.hi =
        select(unpacked.exponent == kZeroExponent, 0, unpacked.significand.hi);
    return unpacked;
  };
  return select_path(
      have_midrange_exponents({a, b, c}),
      [&] { return Factors{fast_path(a), fast_path(b), fast_path(c)}; },
      [&] { return Factors{slow_path(a), slow_path(b), slow_path(c)}; });
}

U128 align_addend(U64 addend, Int gap) {
  const U96 moved = shift_right_exactly(addend, gap & 31, true);
  const Bool within_word = gap < 32;
  const U128 near{{gap.make_constant(0), moved.lo}, {moved.mid, moved.hi}};
  const U128 far{{moved.lo, moved.mid}, {moved.hi, get_sign_mask(addend.hi)}};
  return {select(within_word, near.low, far.low), select(within_word, near.high, far.high)};
}

// One term is so much smaller that at most one bit cancels, and its low bits are only sticky.
Terms align_distant_terms(U128 product, U64 addend, Int exponent, Int gap) {
  const Bool is_addend_larger = is_negative(gap);
  const U64 smaller = select(is_addend_larger, product.high, addend);
  const Int beyond = gap - 64;
  const Int count = min(select(is_addend_larger, -gap, beyond), 63);
  const U64 moved = shift_right_signed(smaller, count);
  const U64 dropped = smaller ^ (moved << count);
  const Int also_dropped = select(is_addend_larger, product.low.lo | product.low.hi, 0);
  const U64 zero = addend.make_constant(0);
  const Int fill = get_sign_mask(addend.hi);
  return {
      {select(is_addend_larger, zero, product.low), select(is_addend_larger, moved, product.high)},
      {select(is_addend_larger, zero, moved), select(is_addend_larger, addend, U64{fill, fill})},
      dropped.lo | dropped.hi | also_dropped,
      select(is_addend_larger, exponent - gap, exponent)};
}

// The sum may have cancelled to any length.
U64 pack_sum(U128 sum, Int sticky_bits, Int exponent, Int product_sign, Int addend_sign) {
  for (int step = 0; step < 2; ++step) {
    const Bool is_short = sum.high.hi == get_sign_mask(sum.high.lo);
    sum = {select(is_short, U64{sticky_bits.make_constant(0), sum.low.lo}, sum.low),
           select(is_short, U64{sum.low.hi, sum.high.lo}, sum.high)};
    exponent = select(is_short, exponent - 32, exponent);
  }
  const Int count = (30 - apply(Op::GlslFindSMsb, sum.high.hi)) & 31;
  const U64 lower = U64{sum.low.hi, sum.high.lo} << count;
  const U64 top{add_sticky_bit(lower.hi, lower.lo | sum.low.lo | sticky_bits),
                (sum.high << count).hi};
  const Int zero_sign = product_sign & addend_sign;
  const Int other_sign = product_sign ^ top.hi;
  const Int sign = select(top == top.make_constant(0), zero_sign, other_sign);
  const U64 magnitude = abs(top);
  return pack(sign, exponent - count + (127 - 104), magnitude);
}

Bool is_invalid_sum(const Factors& factors, Int opposed) {
  const auto& [a, b, c] = factors;
  const Bool product_infinite = max_signed(a.exponent, b.exponent) == kInfinityExponent;
  const Bool both_infinite = product_infinite & (c.exponent == kInfinityExponent);
  const Bool cancels = both_infinite & (opposed != 0);
  const Bool invalid = cancels | (c.exponent == kNanExponent);
  return invalid | is_invalid_product(a.exponent, b.exponent);
}

U64 compute_fused_sum(U64 a, U64 b, U64 c) {
  const Factors factors = unpack_factors(a, b, c);
  const U128 product = multiply_significands(factors.a.significand, factors.b.significand);
  const Int exponent = factors.a.exponent + factors.b.exponent - kBias;
  const Int gap = exponent - factors.c.exponent + kAddendShift;
  const Int sign = a.hi ^ b.hi;
  const Int opposed = get_sign_mask(sign ^ c.hi);
  const U64 magnitude = factors.c.significand;
  const U64 addend = negate_if({magnitude.lo << 8, extract_word(magnitude, 24)}, opposed);
  const Terms terms = select_path(
      gap < 64,
      [&] { return Terms{product, align_addend(addend, gap), gap.make_constant(0), exponent}; },
      [&] { return align_distant_terms(product, addend, exponent, gap); });

  const U128 sum = terms.product + terms.addend;
  const Int top = apply(Op::GlslFindSMsb, sum.high.hi);
  const Int exponent_less_one = terms.exponent + top - (104 - 96 + 1);
  const auto fast_path = [&] {
    const Int count = 30 - top;
    const U96 bits = shift_left({sum.low.hi, sum.high.lo, sum.high.hi}, count, top + 2);
    const bool exact = is_exact(top);
    const Int mid =
        exact ? add_sticky_bit(bits.mid, bits.lo | sum.low.lo | terms.sticky_bits) : bits.mid;
    const Unrounded unrounded = shift_out(abs(U64{mid, bits.hi}), 10);
    const U64 result =
        assemble(exponent_less_one, exact ? round_significand(unrounded) : unrounded.kept);
    return copy_sign(result, sign ^ bits.hi);
  };
  const auto slow_path = [&] {
    const U64 result = pack_sum(sum, terms.sticky_bits, terms.exponent, sign, c.hi);
    return set_nan_if(is_invalid_sum(factors, opposed), result);
  };
  // `top` is all ones if the whole high word cancelled.
  return select_path(max(exponent_less_one, top) < kMaxExponent - 2, fast_path, slow_path);
}

}  // namespace

U64 multiply(U64 a, U64 b) {
  if (a.is_constant()) std::swap(a, b);
  if (const auto scaled = scale_by_constant(a, b, false)) return *scaled;
  const bool positive = a.hi.value == b.hi.value || (is_known_positive(a) && is_known_positive(b));
  return mark_positive_if(positive,
                          call<Sharing::kSpecialized>(kMultiplyHelper, compute_product, a, b));
}

U64 multiply_add(U64 a, U64 b, U64 c) {
  return call(kMultiplyAddHelper, compute_fused_sum, a, b, c);
}

}  // namespace spvlower::f64
