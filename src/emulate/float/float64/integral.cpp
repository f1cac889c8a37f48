#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kRoundEvenHelper{"f64_round_even"};
constexpr HelperKind kFractHelper{"f64_fract"};

// The bits of a double that lie below its binary point. Below one, that is every bit that can be
// set but the sign.
class Fraction {
 public:
  explicit Fraction(U64 a) {
    const Int exponent = get_exponent(a);
    low_count_ = clamp_signed((kBias + 52) - exponent, 0, 32);
    const Int count = max_signed((kBias + kFractionBits) - exponent, 0);
    is_all_ = exponent < kBias;
    high_count_ = select(is_all_, 30, count);
  }

  Bool is_all() const { return is_all_; }
  U64 clear_in(U64 a) const {
    return {insert(a.lo, 0, 0, low_count_), insert(a.hi, 0, 0, high_count_)};
  }
  U64 fill_with(Int fill) const {
    return {insert(fill.make_constant(0), fill, 0, low_count_),
            insert(fill.make_constant(0), fill, 0, high_count_)};
  }

 private:
  Int low_count_{};
  Int high_count_{};
  Bool is_all_{};
};

// Adding every fraction bit rounds away from zero. A number below one then becomes two, and a
// minimum that does not affect the other sign reduces that to one.
U64 round_directed(U64 a, bool upward) {
  const Fraction fraction(a);
  const Int away = upward ? ~get_sign_mask(a.hi) : get_sign_mask(a.hi);
  const U64 result = fraction.clear_in(a + fraction.fill_with(away));
  const Int limit = select(fraction.is_all(), upward ? kOne : kSign | kOne, result.hi);
  return {result.lo, apply(upward ? Op::GlslSMin : Op::GlslUMin, result.hi, limit)};
}

U64 round_to_nearest_integer(U64 a) {
  constexpr uint32_t kHalf = kOne - kLeadingOne;
  const Fraction fraction(a);
  const U64 mask = fraction.fill_with(a.lo.make_constant(~0U));
  const U64 almost_half = shift_out(mask, 1).kept;
  const U64 half = mask ^ almost_half;
  const U64 least_significant_bit = shift_out(a, 1).kept & half;
  const U64 tie_breaker = widen(min(least_significant_bit.lo | least_significant_bit.hi, 1));
  const U64 result = fraction.clear_in(a + almost_half + tie_breaker);
  const Int small = insert(a.hi, select(get_magnitude_key(a) > kHalf, kOne, 0), 0, 31);
  return {result.lo, select(fraction.is_all(), small, result.hi)};
}

// From 2^-12 to 2^20 a shift within a word gives the fraction in 64 bits, exactly.
U64 compute_fract(U64 a) {
  const Int count = get_exponent(a) - (kBias - 12);
  const U64 magnitude = get_significand(a) << (count & 31);
  const U64 fixed = negate_if(magnitude, get_sign_mask(a.hi));
  const auto fast_path = [&] {
    const Int top = find_highest_bit(fixed.hi);
    const U64 significand = round_significand(shift_out(shift_to_top(fixed, top), 11));
    return assemble(top + (kBias - 33), significand);
  };
  const Bool in_range = count < 32;
  return select_path(in_range & (fixed.hi != 0), fast_path,
                     [&] { return add(a, negate(floor(a))); });
}

}  // namespace

U64 trunc(U64 a) { return Fraction(a).clear_in(a); }
U64 floor(U64 a) { return round_directed(a, false); }
U64 ceil(U64 a) { return round_directed(a, true); }
U64 round_even(U64 a) { return call(kRoundEvenHelper, round_to_nearest_integer, a); }
U64 fract(U64 a) { return call(kFractHelper, compute_fract, a); }

U64 get_signed_fraction(U64 a) {
  const U64 magnitude = fract(absolute(a));
  return copy_sign(select(is_infinite(a), a.make_constant(0), magnitude), a.hi);
}

}  // namespace spvlower::f64
