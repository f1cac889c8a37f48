#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kLdexpSlowPathHelper{"f64_ldexp_slow_path"};
constexpr HelperKind kFrexpHelper{"f64_frexp"};
constexpr HelperKind kLdexpHelper{"f64_ldexp"};

// Scaling further than this overflows or underflows every number.
constexpr uint32_t kMaxExponentDelta = 4096;

U64 scale_slow_path(U64 a, Int exponent_delta) {
  const auto finite = [&] {
    const Unpacked x = unpack(a);
    const Int exponent =
        x.exponent + clamp_signed(exponent_delta, 0U - kMaxExponentDelta, kMaxExponentDelta);
    return pack(a.hi, exponent + 11, x.significand);
  };
  // Zero, infinity and NaN are unchanged.
  return select_path(get_magnitude_key(a) - 1 >= kInfinity - 1, [&] { return a; }, finite);
}

// Whether the exponent is that of a normal number both before and after.
Bool stays_normal(Int exponent, Int exponent_delta) {
  constexpr uint32_t kNormalExponents = kMaxExponent - 1;
  const Int before = exponent - 1;
  if (!exponent_delta.is_constant()) return max(before, before + exponent_delta) < kNormalExponents;
  const int64_t count = sign_extend(exponent_delta.get_possible_ones(), 32);
  const auto distance = static_cast<uint64_t>(std::min<int64_t>(std::abs(count), kNormalExponents));
  return (count < 0 ? before - distance : before) < kNormalExponents - distance;
}

U64 scale(U64 a, Int exponent_delta) {
  return select_path(
      stays_normal(get_exponent(a), exponent_delta), [&] { return assemble(exponent_delta, a); },
      [&] {
        return call<Sharing::kSlowPath>(kLdexpSlowPathHelper, scale_slow_path, a, exponent_delta);
      });
}

Frexp split_fraction_and_exponent(U64 a) {
  const auto from = [&](U64 bits, Int exponent) {
    return Frexp{{bits.lo, insert(bits.hi, kBias - 1, kFractionBits, 11)}, exponent - (kBias - 1)};
  };
  const Int exponent = get_exponent(a);
  return select_path(
      exponent - 1 < kMaxExponent - 1, [&] { return from(a, exponent); },
      [&] {
        const Unpacked x = unpack(a);
        const Frexp subnormal = from(copy_sign(x.significand, a.hi), x.exponent);
        const Bool is_subnormal = get_magnitude_key(a) - 1 < kLeadingOne;
        return Frexp{select(is_subnormal, subnormal.fraction, a),
                     select(is_subnormal, subnormal.exponent, 0)};
      });
}

}  // namespace

U64 flush_denormal(U64 a) {
  if (!get_float_modes(a.builder(), 64).flushes_denormals) return a;
  const Bool is_denormal = get_exponent(a) == 0;
  return select(is_denormal, make_signed_zero(a.hi), a);
}

Frexp frexp(U64 a) { return call(kFrexpHelper, split_fraction_and_exponent, a); }

U64 ldexp(U64 a, Int exponent) {
  if (exponent.value->equals(0)) return a;
  return mark_positive_if(is_known_positive(a),
                          call<Sharing::kSpecialized>(kLdexpHelper, scale, a, exponent));
}

std::optional<U64> scale_by_constant(U64 a, U64 b, bool divides) {
  if (!b.is_constant() || b.get_possible_ones() << 12 != 0) return {};
  const uint64_t exponent = get_exponent(b).get_possible_ones();
  if (exponent == 0 || exponent == kMaxExponent) return {};
  const U64 result = ldexp(a, a.lo.make_constant(divides ? kBias - exponent : exponent - kBias));
  return b.hi.get_possible_ones() < kSign ? result : negate(result);
}

}  // namespace spvlower::f64
