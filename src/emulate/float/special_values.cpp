#include "emulate/float/special_values.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numbers>

#include "emulate/float/single.hpp"

namespace spvlower {
namespace {

using f32::get_magnitude;
using f32::get_sign;

constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr float kNan = std::bit_cast<float>(f32::kQuietNan);
constexpr float kHalfPi = std::numbers::pi_v<float> / 2;

constexpr uint32_t to_bits(float value) { return std::bit_cast<uint32_t>(value); }

struct UnaryFunction {
  Op op;
  // The results for -infinity, -0, +0 and +infinity.
  std::array<float, 4> special_results;
  bool keeps_sign = false;  // Even if the result is zero.
  bool is_nan_if_negative = false;
  float max_operand = kInf;  // Beyond this a half saturates, and a float may overflow.
};

constexpr std::array<float, 4> kIdentity{-kInf, -0.0F, 0, kInf};
constexpr std::array<float, 4> kOddAndUndefinedAtInfinity{kNan, -0.0F, 0, kNan};

constexpr auto kUnaryFunctions = std::to_array<UnaryFunction>({
    {Op::GlslRound, kIdentity, true},
    {Op::GlslRoundEven, kIdentity, true},
    {Op::GlslTrunc, kIdentity, true},
    {Op::GlslFloor, kIdentity, true},
    {Op::GlslCeil, kIdentity, true},
    {Op::GlslRadians, kIdentity},
    {Op::GlslDegrees, kIdentity},
    {Op::GlslFSign, {-1, -0.0F, 0, 1}},
    {Op::GlslSqrt, {kNan, -0.0F, 0, kInf}, false, true},
    {Op::GlslInverseSqrt, {kNan, -kInf, kInf, 0}, false, true},
    {Op::GlslSin, kOddAndUndefinedAtInfinity},
    {Op::GlslCos, {kNan, 1, 1, kNan}},
    {Op::GlslTan, kOddAndUndefinedAtInfinity},
    {Op::GlslAsin, kOddAndUndefinedAtInfinity},
    {Op::GlslAcos, {kNan, kHalfPi, kHalfPi, kNan}},
    {Op::GlslAtan, {-kHalfPi, -0.0F, 0, kHalfPi}},
    {Op::GlslSinh, kIdentity, true, false, 32},
    {Op::GlslCosh, {kInf, 1, 1, kInf}, false, false, 32},
    {Op::GlslTanh, {-1, -0.0F, 0, 1}, true, false, 32},
    {Op::GlslAsinh, kIdentity},
    {Op::GlslAcosh, {kNan, kNan, kNan, kInf}, false, true},
    {Op::GlslAtanh, kOddAndUndefinedAtInfinity},
    {Op::GlslExp, {0, 1, 1, kInf}, false, false, 32},
    {Op::GlslExp2, {0, 1, 1, kInf}, false, false, 32},
    {Op::GlslLog, {kNan, -kInf, -kInf, kInf}, false, true},
    {Op::GlslLog2, {kNan, -kInf, -kInf, kInf}, false, true},
});

Bool is_nan_float(Float a) { return get_magnitude(a) > f32::kInfinity; }

Float limit_magnitude(Float a, float limit) {
  return f32::copy_sign(min(get_magnitude(a), to_bits(limit)), a);
}

// Ordered as the floats are, as signed integers, with -0 below +0.
Int get_total_order_key(Float a) { return get_bits(a) ^ (get_sign_mask(get_bits(a)) >> 1); }

// The same, but both zeros are equal.
Int get_comparison_key(Float a) {
  const Int mask = get_sign_mask(get_bits(a));
  return (get_magnitude(a) ^ mask) - mask;
}

// The magnitudes of two operands.
struct Magnitudes {
  Magnitudes(Float first, Float second) : a(get_magnitude(first)), b(get_magnitude(second)) {}

  Int get_larger() const { return max(a, b); }
  Bool are_finite() const { return get_larger() < f32::kInfinity; }
  Bool have_nan() const { return get_larger() > f32::kInfinity; }

  Int a;
  Int b;
};

Float fix_sum(Float a, Float b, Float sum) {
  const Magnitudes magnitudes(a, b);
  const Int a_bits = get_bits(a);
  const Int b_bits = get_bits(b);
  const Int zero = a_bits & b_bits & f32::kSign;
  const Int finite = select(get_magnitude(sum) == 0, zero, get_bits(sum));
  const Int larger = select(magnitudes.a < magnitudes.b, b_bits, a_bits);
  const Int non_finite = select((a_bits ^ b_bits) == f32::kSign, f32::kQuietNan, larger);
  return float_from_bits(select(magnitudes.are_finite(), finite, non_finite));
}

Float apply_product_sign(Int magnitude, Float a, Float b) {
  const Int a_bits = get_bits(a);
  return float_from_bits(magnitude | ((a_bits ^ get_bits(b)) & f32::kSign));
}

Float fix_product(Float a, Float b, Float product) {
  const Magnitudes magnitudes(a, b);
  const Bool has_zero = min(magnitudes.a, magnitudes.b) == 0;
  const Int non_finite = select(has_zero, f32::kQuietNan, magnitudes.get_larger());
  const Int finite = get_magnitude(product);
  return apply_product_sign(select(magnitudes.are_finite(), finite, non_finite), a, b);
}

Float fix_quotient(Float a, Float b, Float quotient) {
  const Magnitudes magnitudes(a, b);
  const Bool is_by_zero = magnitudes.b == 0;
  const Bool is_special = is_by_zero | !magnitudes.are_finite();
  const Int zero_or_infinity = select(magnitudes.a < magnitudes.b, 0, f32::kInfinity);
  const Bool are_equal = magnitudes.a == magnitudes.b;
  const Int special = select(are_equal | magnitudes.have_nan(), f32::kQuietNan, zero_or_infinity);
  return apply_product_sign(select(is_special, special, get_magnitude(quotient)), a, b);
}

// A zero result takes its sign from `sign_source`.
Float fix_remainder(Float a, Float b, Float remainder, Float sign_source) {
  const Magnitudes magnitudes(a, b);
  const Int zero = get_sign(sign_source);
  const Int finite = select(get_magnitude(remainder) == 0, zero, get_bits(remainder));
  const Int valid = select(magnitudes.b == f32::kInfinity, get_bits(a), finite);
  const Bool is_valid_divisor = magnitudes.b - 1 < f32::kInfinity;
  return float_from_bits(
      select(is_valid_divisor & (magnitudes.a < f32::kInfinity), valid, f32::kQuietNan));
}

// Given one NaN, the result is the other operand.
Float select_extremum(Float a, Float b, bool is_minimum) {
  const Int a_key = get_total_order_key(a);
  const Bool is_a_smaller = less_signed(a_key, get_total_order_key(b));
  const Bool prefers_a = is_minimum ? is_a_smaller : !is_a_smaller;
  const Bool is_a_usable = prefers_a & !is_nan_float(a);
  const Bool takes_a = is_a_usable | is_nan_float(b);
  const Int a_bits = get_bits(a);
  return float_from_bits(select(takes_a, a_bits, get_bits(b)));
}

class SpecialValueEmitter {
 public:
  SpecialValueEmitter(Builder& builder, FiniteOperation compute_finite)
      : builder_(builder), compute_finite_(compute_finite) {}

  Value compute(Op op, Operands operands) const {
    const Float a = as_float(builder_, operands[0]);
    for (const UnaryFunction& function : kUnaryFunctions) {
      if (function.op == op) return compute_unary(function, a).value;
    }
    const auto get_b = [&] { return as_float(builder_, operands[1]); };
    const auto get_finite = [&] { return as_float(builder_, compute_finite_(op, operands)); };
    switch (op) {
      case Op::FNegate: return float_from_bits(get_bits(a) ^ f32::kSign).value;
      case Op::GlslFAbs: return float_from_bits(get_magnitude(a)).value;
      case Op::FAdd: return fix_sum(a, get_b(), get_finite()).value;
      case Op::FSub: return compute(Op::FAdd, {a.value, compute(Op::FNegate, {operands[1]})});
      case Op::FMul: return fix_product(a, get_b(), get_finite()).value;
      case Op::FDiv: return fix_quotient(a, get_b(), get_finite()).value;
      case Op::FRem: return fix_remainder(a, get_b(), get_finite(), a).value;
      case Op::FMod: return fix_remainder(a, get_b(), get_finite(), get_b()).value;
      case Op::FmaKHR:
      case Op::GlslFma: {
        const Float product = as_float(builder_, compute(Op::FMul, operands.first(2)));
        return fix_sum(product, as_float(builder_, operands[2]), get_finite()).value;
      }
      case Op::GlslFMin:
      case Op::GlslNMin: return select_extremum(a, get_b(), true).value;
      case Op::GlslFMax:
      case Op::GlslNMax: return select_extremum(a, get_b(), false).value;
      case Op::GlslPow:
        return compute(Op::GlslExp2,
                       {compute(Op::FMul, {compute(Op::GlslLog2, {a.value}), operands[1]})});
      case Op::GlslAtan2: return compute_atan2(a, get_b()).value;
      case Op::GlslLdexp: {
        const Int finite = get_magnitude(get_finite());
        const Int magnitude = get_magnitude(a);
        return f32::copy_sign(select(magnitude < f32::kInfinity, finite, magnitude), a).value;
      }
      default: return nullptr;
    }
  }

 private:
  Float compute_unary(const UnaryFunction& function, Float a) const {
    const Float operand =
        function.max_operand < kInf ? limit_magnitude(a, function.max_operand) : a;
    Float finite = as_float(builder_, compute_finite_(function.op, {operand.value}));
    if (function.keeps_sign) finite = f32::copy_sign(get_magnitude(finite), a);
    const Bool has_sign = is_negative(get_bits(a));
    Int result = get_bits(finite);
    if (function.is_nan_if_negative) result = select(has_sign, f32::kQuietNan, result);

    const auto [at_minus_infinity, at_minus_zero, at_zero, at_infinity] = function.special_results;
    const Int magnitude = get_magnitude(a);
    const Int for_zero = select(has_sign, to_bits(at_minus_zero), to_bits(at_zero));
    result = select(magnitude == 0, for_zero, result);
    const Int for_infinity = select(has_sign, to_bits(at_minus_infinity), to_bits(at_infinity));
    result = select(magnitude == f32::kInfinity, for_infinity, result);
    return float_from_bits(select(is_nan_float(a), f32::kQuietNan, result));
  }

  Float compute_atan2(Float y, Float x) const {
    constexpr float kInfinitySubstitute = 0x1p60;  // Any finite half is negligible beside it.
    const Float finite_y = limit_magnitude(y, kInfinitySubstitute);
    const Float finite_x = limit_magnitude(x, kInfinitySubstitute);
    const Int angle = get_magnitude(
        as_float(builder_, compute_finite_(Op::GlslAtan2, {finite_y.value, finite_x.value})));
    return f32::copy_sign(select(Magnitudes(y, x).have_nan(), f32::kQuietNan, angle), y);
  }

  Builder& builder_;
  FiniteOperation compute_finite_;
};

struct Comparison {
  Op ordered;
  Op unordered;
  Op on_keys;
};

constexpr auto kComparisons = std::to_array<Comparison>({
    {Op::FOrdEqual, Op::FUnordEqual, Op::IEqual},
    {Op::FOrdNotEqual, Op::FUnordNotEqual, Op::INotEqual},
    {Op::FOrdLessThan, Op::FUnordLessThan, Op::SLessThan},
    {Op::FOrdLessThanEqual, Op::FUnordLessThanEqual, Op::SLessThanEqual},
    {Op::FOrdGreaterThan, Op::FUnordGreaterThan, Op::SGreaterThan},
    {Op::FOrdGreaterThanEqual, Op::FUnordGreaterThanEqual, Op::SGreaterThanEqual},
});

}  // namespace

Value compute_with_special_values(Builder& builder, Op op, Operands operands,
                                  FiniteOperation compute_finite) {
  return SpecialValueEmitter(builder, compute_finite).compute(op, operands);
}

Bool compare_with_special_values(Builder& builder, Op op, Operands operands) {
  const Float a = as_float(builder, operands[0]);
  if (op == Op::IsNan) return is_nan_float(a);
  if (op == Op::IsInf) return get_magnitude(a) == f32::kInfinity;
  const Float b = as_float(builder, operands[1]);
  const Comparison& comparison = *std::ranges::find_if(kComparisons, [&](const Comparison& one) {
    return op == one.ordered || op == one.unordered;
  });
  const Int a_key = get_comparison_key(a);
  const Bool result = compare(comparison.on_keys, a_key, get_comparison_key(b));
  const Bool is_unordered = Magnitudes(a, b).have_nan();
  return op == comparison.ordered ? result & !is_unordered : result | is_unordered;
}

}  // namespace spvlower
