#include "emulate/float/half_arithmetic.hpp"

#include "emulate/float/half.hpp"
#include "emulate/float/modes.hpp"
#include "emulate/float/single.hpp"

namespace spvlower {
namespace {

// Knuth's TwoSum. On a device that does not round to nearest, it can get the sign wrong if `a` is
// far below the ULP of `b`, which does not affect the nearest half.
Float compute_two_sum_error(Float a, Float b, Float sum) {
  const Float rounded_b = sum - a;
  const Float a_error = a - (sum - rounded_b);
  return a_error + (b - rounded_b);
}

// WGSL has no NoContraction. No compiler reassociates across this, and it changes only one NaN.
Float block_reassociation(Float value) {
  if (!value.builder->plan().writes_wgsl) return value;
  return float_from_bits(min(get_bits(value), 0xfffffffe));
}

// Dekker's FastTwoSum, whose sign is right in every rounding mode.
Float compute_ordered_sum_error(Float a, Float b, Float sum) {
  const Float a_magnitude = abs(a);
  const Bool is_a_smaller = a_magnitude < abs(b);
  const Float rounded_smaller = block_reassociation(sum - select(is_a_smaller, b, a));
  return select(is_a_smaller, a, b) - rounded_smaller;
}

// `is_too_large` tests exactly whether a non-negative half exceeds the true result's magnitude.
Float correct_for_truncation(Float estimate, FunctionRef<Bool(Float)> is_too_large) {
  const Int magnitude = f32::get_magnitude(estimate);
  const Float nearest = apply(Op::RoundToHalf, float_from_bits(min(magnitude, f32::kMaxHalf)));
  const Int decrement = select(is_too_large(nearest), 1, 0);
  const Int corrected = get_bits(nearest) - decrement;
  return f32::copy_sign(select(magnitude < f32::kInfinity, corrected, magnitude), estimate);
}

}  // namespace

Float add_to_odd_float(Float a, Float b) {
  const PreciseScope precise(*a.builder);
  const Float sum = block_reassociation(a + b);
  const Float error =
      get_float_modes(*a.builder, 16).rounds_toward_zero || a.builder->plan().writes_wgsl
          ? compute_ordered_sum_error(a, b, sum)
          : compute_two_sum_error(a, b, sum);
  const Bool is_inexact = compare(Op::FOrdNotEqual, error, 0.0);
  const Int bits = get_bits(sum);
  const Int truncated = bits - ((bits ^ get_bits(error)) >> 31);
  return float_from_bits(select(is_inexact, truncated | 1, bits));
}

// The product of two halves is exact in a float.
Float divide_for_truncation(Float a, Float b) {
  const PreciseScope precise(*a.builder);
  return correct_for_truncation(a / b, [&](Float quotient) {
    const Float product = quotient * abs(b);
    return abs(a) < product;
  });
}

Float compute_root_for_truncation(Float a) {
  const PreciseScope precise(*a.builder);
  return correct_for_truncation(apply(Op::GlslSqrt, a),
                                [&](Float root) { return a < root * root; });
}

}  // namespace spvlower
