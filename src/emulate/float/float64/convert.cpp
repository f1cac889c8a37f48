#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"
#include "emulate/float/single.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kFromSignedHelper{"f64_from_signed"};
constexpr HelperKind kFromUnsignedHelper{"f64_from_unsigned"};
constexpr HelperKind kFromSingleHelper{"f64_from_single"};
constexpr HelperKind kToSignedHelper{"f64_to_signed"};
constexpr HelperKind kToUnsignedHelper{"f64_to_unsigned"};
constexpr HelperKind kToSingleHelper{"f64_to_single"};

constexpr uint32_t kBiasDifference = kBias - 127;

// The float controls for 32 bits apply to conversions to and from doubles too.
const FloatModes& get_single_modes(Int any) { return get_float_modes(*any.builder, 32); }

U64 widen_single(Int bits) {
  const Int magnitude = bits & ~kSign;
  const Bool is_subnormal = magnitude < f32::kLeadingOne;
  const bool flushes = get_single_modes(bits).flushes_denormals;
  // A subnormal's bits are an integer that converts exactly, to 2^149 times its value.
  const Int normal =
      select(is_subnormal, flushes ? magnitude.make_constant(0) : get_bits(to_float(magnitude)),
             magnitude);
  const Int normal_rebias = select(magnitude < f32::kInfinity, kBiasDifference << kFractionBits,
                                   2 * kBiasDifference << kFractionBits);
  const Int tiny = min(normal, (kBiasDifference - 149) << kFractionBits);  // Zero for zero.
  const Int rebias = select(is_subnormal, tiny, normal_rebias);
  return copy_sign({normal << 29, (normal >> 3) + rebias}, bits);
}

Int narrow_slow_path(U64 a, bool truncates) {
  const Int exponent = get_exponent(a);
  const Int exponent_less_one = exponent - (kBiasDifference + 1);
  const Int top = extract_word(get_significand(a), 23);
  const Int significand = add_sticky_bit(top, a.lo << 9);
  const Int count = clamp_signed(6 - exponent_less_one, 6, 31);
  const Int kept = significand >> count;
  const Int rounded =
      truncates ? kept : kept + get_rounding_increment(kept, significand << (32 - count));
  const Int sum = rounded + (clamp_signed(exponent_less_one, 0, 254) << f32::kFractionBits);
  const Int largest = select(exponent == kMaxExponent, f32::kInfinity,
                             truncates ? f32::kInfinity - 1 : f32::kInfinity);
  Int magnitude = min(sum, largest);
  if (get_single_modes(magnitude).flushes_denormals)
    magnitude = select(magnitude < f32::kLeadingOne, 0, magnitude);
  const Int nan = kept | f32::kQuietNan;
  return insert(a.hi, select(is_nan(a), nan, magnitude), 0, 31);
}

Int narrow_to_single(U64 a) {
  const bool truncates = get_single_modes(a.lo).rounds_toward_zero;
  const auto fast_path = [&] {
    // In a float's range, dropping three bits after the exponent's first changes the bias.
    const Int kept = insert(a.hi, extract_word(a, 29), 0, 30);
    return truncates ? kept : kept + get_rounding_increment(kept, a.lo << 3);
  };
  return select_path(get_exponent(a) - (kBiasDifference + 1) < 254, fast_path,
                     [&] { return narrow_slow_path(a, truncates); });
}

U64 from_magnitude(U64 a) {
  const auto [bits, top_bit] = normalize(a);
  const U64 significand = round_significand(shift_out(bits, 11));
  const U64 result = assemble(top_bit + (kBias - 1), significand);
  return {result.lo, min(result.hi, bits.hi)};  // Zero for zero.
}

U64 from_signed(U64 a) { return copy_sign(from_magnitude(abs(a)), a.hi); }

template <bool IsSigned>
U64 truncate_to_u64(U64 a) {
  const Int exponent = get_exponent(a);
  const auto small = [&] {
    const Int word = truncate_to_word(a, IsSigned);
    return IsSigned ? widen_signed(word) : widen(word);
  };
  const auto large = [&] {
    const U64 top{a.lo << 11, get_significand_top(a)};
    const U64 magnitude = top >> (((kBias + 63) - exponent) & 63);
    return IsSigned ? negate_if(magnitude, get_sign_mask(a.hi)) : magnitude;
  };
  return select_path(exponent < kBias + (IsSigned ? 31 : 32), small, large);
}

}  // namespace

U64 from_word(Int a, bool is_signed) {
  const Int magnitude = is_signed ? apply(Op::GlslSAbs, a) : a;
  const Int top = find_highest_bit(magnitude | 1);
  const Int bits = magnitude << (top ^ 31);
  const Int fraction = bits >> 11;
  const Int hi = insert(fraction, top + kBias, kFractionBits, 12);
  const U64 result{bits << 21, min(hi, bits)};  // Zero for zero.
  return is_signed ? copy_sign(result, a) : result;
}

U64 from_integer(U64 a, bool is_signed) {
  if (a.hi.get_possible_ones() == 0) return from_word(a.lo, false);
  return is_signed ? call(kFromSignedHelper, from_signed, a)
                   : call(kFromUnsignedHelper, from_magnitude, a);
}

U64 from_single(Float a) { return call(kFromSingleHelper, widen_single, get_bits(a)); }

Int truncate_to_word(U64 a, bool is_signed) {
  const Int exponent = get_exponent(a);
  const Int top = get_significand_top(a);
  const Int count = (kBias + 31) - exponent;
  const Int whole = top >> count;
  const Int magnitude = select(count < 32, whole, 0);
  return is_signed ? magnitude * apply(Op::GlslSSign, a.hi) : magnitude;
}

U64 truncate_to_integer(U64 a, bool is_signed) {
  return is_signed ? call(kToSignedHelper, truncate_to_u64<true>, a)
                   : call(kToUnsignedHelper, truncate_to_u64<false>, a);
}

Float to_single(U64 a) {
  if (const auto single = find_source_single(a)) return *single;
  return float_from_bits(call(kToSingleHelper, narrow_to_single, a));
}

std::optional<Float> find_source_single(U64 a) {
  Builder& builder = a.builder();
  if (get_float_modes(builder, 32).changes_results()) return {};
  if (a.is_constant()) {
    const Int bits = narrow_to_single(a);
    if (widen_single(bits).get_possible_ones() != a.get_possible_ones()) return {};
    return float_from_bits(bits);
  }
  Value widening = find_source_call(a, kFromSingleHelper);
  if (widening == nullptr) return {};
  return float_from_bits(as_int(builder, widening->operand(1)));
}

}  // namespace spvlower::f64
