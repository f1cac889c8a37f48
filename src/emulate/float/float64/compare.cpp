#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"
#include "emulate/float/single.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kLessOrEqualHelper{"f64_less_or_equal"};
constexpr HelperKind kLessHelper{"f64_less"};

Int get_max_key(U64 a, U64 b) {
  const Int key = get_magnitude_key(a);
  return max(key, get_magnitude_key(b));
}

// For numbers that differ, with minus zero below zero. The sum wraps only for a NaN.
Bool precedes_in_total_order(U64 a, U64 b) {
  const Bool by_bits = a.hi < b.hi + borrow(a.lo, b.lo);
  return apply(Op::LogicalNotEqual, by_bits, is_negative(a.hi | b.hi));
}

// Read as floats, high words are in the order of their doubles. If one is too large to be a finite
// float, or they are equal or flushed, all 64 bits are compared.
template <bool OrEqual>
Bool compute_less(U64 a, U64 b) {
  const Float x = float_from_bits(a.hi);
  const Float y = float_from_bits(b.hi);
  const Int a_magnitude = a.hi & ~kSign;
  const Bool are_finite = max(a_magnitude, b.hi & ~kSign) < f32::kInfinity;
  // Comparing an infinity or a NaN gives poison, which OpSelect discards and OpLogicalAnd does not.
  const Bool differ = compare(Op::FOrdNotEqual, x, y);
  const Bool never = as_bool(*x.builder, x.module().constant(differ.type(), 0));
  return select_path(
      select(are_finite, differ, never), [&] { return x < y; },
      [&] {
        const Int key = get_max_key(a, b);
        const Bool same_bits = a == b;
        const Bool same = same_bits | (key == 0);
        const Bool before = precedes_in_total_order(a, b);
        const Bool condition = OrEqual ? same | before : (!same) & before;
        return condition & (key <= kInfinity);
      });
}

// A comparison with such a constant needs only the other operand's magnitude key.
bool is_short_constant(U64 a) {
  return a.is_constant() && a.get_possible_ones() << 31 == 0 &&
         (a.hi.get_possible_ones() & ~kSign) <= kInfinity;
}

Bool compare_with_constant(U64 a, uint64_t limit, bool above, bool or_equal) {
  const uint64_t magnitude = limit & ~kSign;
  // Mirror so that the limit is not negative, and the two zeros are on one side of it.
  const bool mirrors = magnitude == 0 ? above == or_equal : magnitude != limit;
  const Int key = add_sticky_bit(mirrors ? a.hi ^ kSign : a.hi, a.lo);
  if (above != mirrors) {
    const uint64_t first = or_equal ? magnitude : magnitude + 1;
    return key - first < kInfinity + 1 - first;
  }
  const Bool is_less = less_signed(key, or_equal ? magnitude + 1 : magnitude);
  return is_less & (key <= (kSign | kInfinity));
}

Bool compare_less(U64 a, U64 b, bool or_equal) {
  if (is_short_constant(b))
    return compare_with_constant(a, b.hi.get_possible_ones(), false, or_equal);
  if (is_short_constant(a))
    return compare_with_constant(b, a.hi.get_possible_ones(), true, or_equal);
  return or_equal ? call(kLessOrEqualHelper, compute_less<true>, a, b)
                  : call(kLessHelper, compute_less<false>, a, b);
}

U64 select_operand(Bool takes_a, U64 a, U64 b, bool avoids_nan) {
  if (!avoids_nan) return select(takes_a, a, b);
  const Bool may_take_a = takes_a & !is_nan(a);
  return select(may_take_a | is_nan(b), a, b);
}

}  // namespace

Bool is_nan(U64 a) { return get_magnitude_key(a) > kInfinity; }
Bool is_infinite(U64 a) { return get_magnitude_key(a) == kInfinity; }
Bool are_unordered(U64 a, U64 b) { return get_max_key(a, b) > kInfinity; }

Bool equal(U64 a, U64 b) {
  if (b.is_constant()) std::swap(a, b);
  const Int key = get_magnitude_key(a);
  const Int significant = -key | ~kSign;  // The sign of a zero is not.
  const Bool same_high = ((a.hi ^ b.hi) & significant) == 0;
  const Bool same = same_high & (a.lo == b.lo);
  return same & (key <= kInfinity);
}

Bool less(U64 a, U64 b) { return compare_less(a, b, false); }
Bool less_or_equal(U64 a, U64 b) { return compare_less(a, b, true); }

U64 get_sign_value(U64 a) {
  const Int magnitude = select(is_zero(a), 0, kOne);
  return copy_sign({a.lo.make_constant(0), magnitude}, a.hi);
}

U64 minimum(U64 a, U64 b, bool avoids_nan) {
  return select_operand(precedes_in_total_order(a, b), a, b, avoids_nan);
}
U64 maximum(U64 a, U64 b, bool avoids_nan) {
  return select_operand(precedes_in_total_order(b, a), a, b, avoids_nan);
}

}  // namespace spvlower::f64
