#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kAddPositiveHelper{"f64_add_positive"};
constexpr HelperKind kAddHelper{"f64_add"};
constexpr HelperKind kSubtractPositiveHelper{"f64_subtract_positive"};
constexpr HelperKind kAddAndSubtractHelper{"f64_add_and_subtract"};

constexpr uint32_t kMaxExponentGap = 30;  // Leaves the two lowest bits of the third word clear.
// With the smaller exponent in this range and no wider gap, the sum is normal unless its whole high
// word cancels.
constexpr uint32_t kMinSafeExponent = 32;
constexpr uint32_t kSafeExponentCount = 64 * (kMaxExponentGap + 1);
constexpr uint32_t kUnreachableLimit = ~kSign;

struct Addends {
  Int large_hi;  // Of the significand; the low word is the operand's own.
  U64 small;
  Int gap;
  Int fast_path_limit;  // The fast path finishes a sum whose high word is above this.
};

// The fast mode has no bits below the larger operand's, so it lets only seven cancel.
uint32_t get_fast_path_limit(Int any) { return is_exact(any) ? 0 : (kLeadingOne >> 7) - 1; }

// Zeros and subnormals lose their leading one, and a wide gap is narrowed.
Addends get_slow_path_addends(U64 large, U64 small) {
  const Int large_exponent = get_exponent(large);
  const Int small_exponent = small.hi >> kFractionBits;
  const Int large_hi = insert(large.hi, min(large_exponent, 1), kFractionBits, 12);
  const U64 near{small.lo, insert(small.hi, min(small_exponent, 1), kFractionBits, 12)};
  const Int scale = max(large_exponent, 1);
  const Int gap = scale - max(small_exponent, 1);
  // From a gap of 55 on, the smaller operand is less than half an ULP of the result.
  const Int top = extract_word(near, 25);
  const U64 far = widen(add_sticky_bit(top, near.lo << 7));
  const Bool is_near = gap <= kMaxExponentGap;
  const Bool is_safe = large_exponent - kMinSafeExponent < kMaxExponent - 1 - kMinSafeExponent;
  return {large_hi, select(is_near, near, far),
          select(is_near, gap, min(gap - 25, kMaxExponentGap)),
          select(is_safe, get_fast_path_limit(gap), kUnreachableLimit)};
}

// The top bit of `opposed` is set if the magnitudes were subtracted.
U64 finish_slow_path(U64 a, U64 b, Int opposed, Int large_hi, U96 sum) {
  const Int exponent = max(extract_bits(large_hi, kFractionBits, 11), 1);
  const Bool is_finite = exponent != kMaxExponent;
  const auto nonzero_path = [&] {
    const Int mid = extract_word({sum.lo, sum.mid}, 23);
    const U64 magnitude =
        abs(U64{add_sticky_bit(mid, sum.lo << 9), extract_word({sum.mid, sum.hi}, 23)});
    const Int sign = large_hi ^ sum.hi;
    const U64 finite = pack(sign, exponent + 2, magnitude);

    const Int a_key = get_magnitude_key(a);
    const Int b_key = get_magnitude_key(b);
    const Bool both_infinite = min(a_key, b_key) == kInfinity;
    const Bool cancels = both_infinite & is_negative(opposed);
    const Bool invalid = cancels | (max(a_key, b_key) > kInfinity);
    return select(is_finite, finite, set_nan_if(invalid, {exponent.make_constant(0), large_hi}));
  };
  return select_path(
      is_finite & ((sum.hi | sum.mid | sum.lo) == 0),
      [&] { return make_signed_zero(large_hi & ~opposed); }, nonzero_path);
}

// A significand, and how far its exponent is above the larger operand's.
struct NormalSum {
  Unrounded significand;
  Int excess;
};

NormalSum normalize_sum(U96 sum) {
  const Int top = find_highest_bit(sum.hi);
  const Int count = 22 - top;
  const U96 shifted = shift_left(sum, count, top + 10);
  const U64 kept = shift_out({shifted.mid, shifted.hi}, 2).kept;
  return {{kept, extract_word({shifted.lo, shifted.mid}, 2)}, top - 20};
}

// Without cancellation, the sum is at most one bit too long.
NormalSum normalize_after_addition(U96 sum) {
  const Int excess = sum.hi >> 21;
  const Int spill = excess << 31;
  const auto shifted = [&](Int word, Int above) {
    const Int spilled = above * spill;
    return word >> excess | spilled;
  };
  return {{{shifted(sum.mid, sum.hi), sum.hi >> excess}, shifted(sum.lo, sum.mid)}, excess};
}

// A difference is never too long. Multiplying spills into the next word even for a shift of 0.
NormalSum normalize_after_subtraction(U96 sum) {
  const Int top = find_highest_bit(sum.hi);
  const Int factor = sum.hi.make_constant(kLeadingOne) >> top;
  const U64 low = multiply_wide(sum.lo, factor);
  const U64 high = widen(factor) * U64{sum.mid, sum.hi};
  return {{{high.lo | low.hi, high.hi}, low.lo}, top - 20};
}

using Normalizer = NormalSum (*)(U96);

U64 finish_fast_path(Int sign_and_exponent, U96 sum, Normalizer normalizer) {
  const bool exact = is_exact(sum.hi);
  if (!exact) sum.lo = sum.lo.make_constant(0);
  const auto [significand, excess] = normalizer(sum);
  const auto [kept, discarded] = significand;
  const U64 bits{kept.lo, insert(kept.hi, sign_and_exponent + excess, kFractionBits, 12)};
  return exact ? round_significand({bits, discarded}) : bits;
}

struct Ordered {
  Bool swapped;
  U64 large;
  Int sign_and_exponent;  // Of the larger.
  Addends addends;
};

// The operands are ordered by their high words alone. If those are equal and cancel, the sum may be
// negative, which the slow path handles.
Ordered order_operands(U64 a, U64 b) {
  const Int a_magnitude = a.hi & ~kSign;
  const Int b_magnitude = b.hi & ~kSign;
  const Bool swapped = a_magnitude < b_magnitude;
  const U64 large = select(swapped, b, a);
  const U64 small{select(swapped, a.lo, b.lo), min(a_magnitude, b_magnitude)};
  const Int sign_and_exponent = large.hi >> kFractionBits;
  const Int small_exponent = small.hi >> kFractionBits;
  const Int gap = (sign_and_exponent - small_exponent) & kMaxExponent;
  const Int distance = small_exponent - kMinSafeExponent;
  const Addends addends = select_path(
      max(distance, gap << 6) < kSafeExponentCount,
      [&] {
        return Addends{get_significand(large).hi, get_significand(small), gap,
                       gap.make_constant(get_fast_path_limit(gap))};
      },
      [&] { return get_slow_path_addends(large, small); });
  return {swapped, large, sign_and_exponent, addends};
}

U96 add_to_larger(const Ordered& operands, U96 aligned) {
  const U64 upper =
      U64{operands.large.lo, operands.addends.large_hi} + U64{aligned.mid, aligned.hi};
  return {aligned.lo, upper.lo, upper.hi};
}

enum class Signs : uint8_t { kAny, kBothPositive, kPositiveLessPositive };

template <Signs Known>
U64 compute_sum(U64 a, U64 b) {
  constexpr bool kSubtracts = Known == Signs::kPositiveLessPositive;
  mark_positive_if(Known != Signs::kAny, a);
  mark_positive_if(Known != Signs::kAny, b);
  if (kSubtracts) b = negate(b);
  const Ordered operands = order_operands(a, b);
  const Addends& addends = operands.addends;
  const Int opposed = kSubtracts ? a.hi.make_constant(kSign) : a.hi ^ b.hi;
  const U64 addend = kSubtracts ? -addends.small : negate_if(addends.small, get_sign_mask(opposed));
  const U96 sum = add_to_larger(operands, shift_right_exactly(addend, addends.gap, true));
  const Normalizer normalizer = Known == Signs::kAny ? normalize_sum
                                : kSubtracts         ? normalize_after_subtraction
                                                     : normalize_after_addition;
  return select_path(
      less_signed(addends.fast_path_limit, sum.hi),
      [&] { return finish_fast_path(operands.sign_and_exponent, sum, normalizer); },
      [&] { return finish_slow_path(a, b, opposed, operands.large.hi, sum); });
}

// Whatever the signs, one result adds the magnitudes and the other subtracts them.
SumAndDifference compute_sum_and_difference(U64 a, U64 b) {
  const Ordered operands = order_operands(a, b);
  const Addends& addends = operands.addends;
  const U96 small = shift_right_exactly(addends.small, addends.gap, false);
  const U96 magnitude_sum = add_to_larger(operands, small);
  const U64 remainder = U64{operands.large.lo, addends.large_hi} - U64{small.mid, small.hi};
  const U64 upper = remainder - widen(min(small.lo, 1));
  const U96 less{-small.lo, upper.lo, upper.hi};
  const auto [added, subtracted] = select_path(
      less_signed(addends.fast_path_limit, less.hi),
      [&] {
        return SumAndDifference{
            finish_fast_path(operands.sign_and_exponent, magnitude_sum, normalize_after_addition),
            finish_fast_path(operands.sign_and_exponent, less, normalize_after_subtraction)};
      },
      [&] {
        return SumAndDifference{
            finish_slow_path(a, b, a.hi.make_constant(0), operands.large.hi, magnitude_sum),
            finish_slow_path(a, b, a.hi.make_constant(kSign), operands.large.hi, less)};
      });
  const Bool opposed = is_negative(a.hi ^ b.hi);
  const U64 difference = select(opposed, added, subtracted);
  return {select(opposed, subtracted, added),
          {difference.lo, difference.hi ^ select(operands.swapped, kSign, 0)}};
}

}  // namespace

U64 negate(U64 a) { return {a.lo, a.hi ^ kSign}; }
U64 absolute(U64 a) { return {a.lo, a.hi & ~kSign}; }

U64 add(U64 a, U64 b) {
  if (a.lo.value == b.lo.value && a.hi.value == b.hi.value) return ldexp(a, a.lo.make_constant(1));
  if (a.is_constant()) std::swap(a, b);
  if (b.is_constant() && b.get_possible_ones() << 1 == 0) {
    // Adding zero changes only the sign of a zero.
    const Int zero_sign = a.hi & b.hi;
    return {a.lo, select(is_zero(a), zero_sign, a.hi)};
  }
  if (is_known_positive(a) && is_known_positive(b))
    return mark_positive_if(true,
                            call(kAddPositiveHelper, compute_sum<Signs::kBothPositive>, a, b));
  return call(kAddHelper, compute_sum<Signs::kAny>, a, b);
}

U64 subtract(U64 a, U64 b) {
  if (!is_known_positive(a) || !is_known_positive(b) || a.get_possible_ones() == 0 ||
      b.get_possible_ones() == 0)
    return add(a, negate(b));
  return call(kSubtractPositiveHelper, compute_sum<Signs::kPositiveLessPositive>, a, b);
}

SumAndDifference add_and_subtract(U64 a, U64 b) {
  return call(kAddAndSubtractHelper, compute_sum_and_difference, a, b);
}

}  // namespace spvlower::f64
