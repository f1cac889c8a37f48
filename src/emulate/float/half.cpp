#include "emulate/float/half.hpp"

#include "emulate/float/modes.hpp"
#include "emulate/float/single.hpp"
#include "emulate/integer/u64.hpp"

namespace spvlower {
namespace {

// As the bits of floats.
constexpr uint32_t kMinSubnormalHalf = 0x33800000;
constexpr uint32_t kMinNormalHalf = 0x38800000;
constexpr uint32_t kHalfOverflowThreshold = 0x477ff000;  // 65520 rounds to infinity.

constexpr uint32_t kHalfBiasDifference = 112 << f32::kFractionBits;
constexpr uint32_t kExtraFractionBits = 13;
constexpr uint32_t kHalfInfinity = 0x7c00;

Int clamp_integer(Op op, Int value, IntOperand low, IntOperand high) {
  Builder& builder = *value.builder;
  return as_int(builder,
                builder.emit(op, value.type(),
                             {value.value, low.materialize(value), high.materialize(value)}));
}

Float truncate_to_half(Float value) {
  const Int magnitude = f32::get_magnitude(value);
  const Int exponent =
      clamp_integer(Op::GlslUClamp, magnitude, kMinSubnormalHalf, kMinNormalHalf) >>
      f32::kFractionBits;
  const Int count = ((kMinNormalHalf >> f32::kFractionBits) + kExtraFractionBits) - exponent;
  const Int truncated = min(magnitude >> count << count, f32::kMaxHalf);
  const Int finite = select(magnitude < kMinSubnormalHalf, 0, truncated);
  return f32::copy_sign(select(magnitude < f32::kInfinity, finite, magnitude), value);
}

Int double_to_odd_float_bits(U64 bits) {
  constexpr uint32_t kMinNormalExponent = 1023 - 126;  // Of floats, with the bias of doubles.
  constexpr uint32_t kMaxFinite = ((1023 + 128) << 20) - 1;
  constexpr uint32_t kInfinity = 2047 << 20;
  // Twenty fraction bits are enough, the last of them sticky.
  const Int sticky_bit = min(bits.lo, 1);
  const Int key = (bits.hi & ~f32::kSign) | sticky_bit;
  const Int exponent = clamp_integer(Op::GlslUClamp, key >> 20, 1, kMinNormalExponent);
  const Int bias = (exponent - 1) << 20;
  const Int rebiased = (min(key, kMaxFinite) - bias) << 3;
  const Int count = min(kMinNormalExponent - exponent, 31);
  const Int kept = rebiased >> count;
  const Int finite = kept | min((kept << count) ^ rebiased, 1);
  const Int non_finite = key << 3 & ~f32::kSign;
  const Int magnitude = select(key < kInfinity, finite, non_finite);
  return magnitude | (bits.hi & f32::kSign);
}

// UnpackHalf2x16 is exact for normal numbers, but it may flush a subnormal.
Float unpack_half_natively(Int bits) {
  Builder& builder = *bits.builder;
  Module& module = builder.module();
  Type* type = module.float_type(32, bits.type()->component_count);
  const Float native = as_float(builder, builder.map_components(type, [&](uint32_t component) {
    const Int half = as_int(builder, builder.get_component(bits.value, component)) & 0xffff;
    return builder.extract(
        builder.emit(Op::GlslUnpackHalf2x16, module.float_type(32, 2), {half.value}), 0);
  }));
  if (get_fp16_mode(builder) != Fp16Mode::kExact) return native;
  // For any other half, this is smaller in magnitude than the native result.
  const Int subnormal = get_bits(to_float(bits & 0x3ff) * 0x1p-24);
  const Int signed_subnormal = subnormal | ((bits << 16) & f32::kSign);
  return float_from_bits(max(get_bits(native), signed_subnormal));
}

}  // namespace

Float expand_half_to_float(Int bits) {
  if (bits.builder->context().unpacks_halves_natively && !bits.is_constant())
    return unpack_half_natively(bits);
  const Int magnitude = bits & 0x7fff;
  const Int rebias =
      select(magnitude < kHalfInfinity, kHalfBiasDifference, 2 * kHalfBiasDifference);
  const Int normal = (magnitude << kExtraFractionBits) + rebias;
  const Int subnormal = get_bits(to_float(magnitude) * 0x1p-24);
  const Int result = select(magnitude < 0x400, subnormal, normal);
  return float_from_bits(result | ((bits << 16) & f32::kSign));
}

Int expand_float_to_half(Float value) {
  const Int bits = get_bits(value);
  const Int magnitude = f32::get_magnitude(value);
  const Int tie_breaker = extract_bits(bits, kExtraFractionBits, 1);
  const Int normal = shift_right_signed(magnitude + (0xfff - kHalfBiasDifference) + tie_breaker,
                                        kExtraFractionBits);
  // An out-of-range conversion is undefined behaviour even if its result is unused.
  const Float small = float_from_bits(min(magnitude, kMinNormalHalf));
  const Int subnormal = to_int(apply(Op::GlslRoundEven, small * 0x1p24));
  // Of the two, the one that does not apply is never the larger.
  const Int finite = clamp_integer(Op::GlslSClamp, normal, subnormal, kHalfInfinity);
  const Int nan = max(extract_bits(bits, kExtraFractionBits, 10), 1) | kHalfInfinity;
  const Int result = select(magnitude > f32::kInfinity, nan, finite);
  return result | ((bits >> 16) & 0x8000);
}

Float expand_round_to_half(Float value) {
  const PreciseScope precise(*value.builder);
  const Int magnitude = f32::get_magnitude(value);
  const Int ulp =
      max(get_bits(value) & f32::kInfinity, kMinNormalHalf) - (10 << f32::kFractionBits);
  const Float inverse_ulp = float_from_bits((254 << f32::kFractionBits) - ulp);
  const Float ulp_count = apply(Op::GlslRoundEven, float_from_bits(magnitude) * inverse_ulp);
  const Int rounded = get_bits(ulp_count * float_from_bits(ulp));
  const Int infinity_or_nan = max(magnitude, f32::kInfinity);
  return f32::copy_sign(select(magnitude < kHalfOverflowThreshold, rounded, infinity_or_nan),
                        value);
}

Float half_to_float(Int bits) {
  Type* type = bits.module().float_type(32, bits.type()->component_count);
  return as_float(*bits.builder, bits.builder->emit(Op::HalfToFloat, type, {bits.value}));
}

Int float_to_half(Float value) {
  Type* type = value.module().uint_type(32, value.type()->component_count);
  return as_int(*value.builder, value.builder->emit(Op::FloatToHalf, type, {value.value}));
}

Float round_to_half(Float value) {
  return round_to_half(value, get_float_modes(*value.builder, 16).rounds_toward_zero);
}

Float round_to_half(Float value, bool toward_zero) {
  return flush_half(toward_zero ? truncate_to_half(value) : apply(Op::RoundToHalf, value));
}

Float flush_half(Float value) {
  if (!get_float_modes(*value.builder, 16).flushes_denormals) return value;
  const Bool is_denormal = f32::get_magnitude(value) < kMinNormalHalf;
  return float_from_bits(select(is_denormal, f32::get_sign(value), get_bits(value)));
}

Float double_to_odd_float(Float value) {
  Builder& builder = *value.builder;
  Type* type = builder.module().uint_type(32, value.type()->component_count);
  return float_from_bits(as_int(builder, builder.map_components(type, [&](uint32_t component) {
    const U64 bits = split(builder, builder.get_component(value.value, component));
    return double_to_odd_float_bits(bits).value;
  })));
}

}  // namespace spvlower
