#include "emulate/float/float64/format.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kUnpackHelper{"f64_unpack"};
constexpr HelperKind kPackHelper{"f64_pack"};

constexpr uint32_t kMidrangeExponentCount = 1022;

Unpacked unpack_any(U64 a) {
  const Int exponent = get_exponent(a);
  const U64 bits{a.lo, insert(a.hi, min(exponent, 1), kFractionBits, 12)};
  const Int shift = 52 - find_highest_bit(bits);
  const U64 significand = bits << shift;
  const Int finite = max(exponent, 1) - shift;
  const Int key = get_magnitude_key(a);
  const Int non_finite = select(key == kInfinity, kInfinityExponent, kNanExponent);
  const Int finite_or_zero = select(key == 0, kZeroExponent, finite);
  return {{significand.lo, significand.hi | kLeadingOne},
          select(key < kInfinity, finite_or_zero, non_finite)};
}

U64 pack_any(Int sign, Int exponent, U64 magnitude) {
  const auto [bits, top_bit] = normalize(magnitude);
  const Int exponent_less_one = exponent + top_bit - 64;
  // A subnormal result loses more bits.
  const Int extra = clamp_signed(-exponent_less_one, 0, 63);
  const U96 shifted = shift_right_exactly(bits, extra & 31, false);
  const Bool within_word = extra < 32;
  const Int sticky_bits = select(within_word, shifted.lo, shifted.lo | shifted.mid);
  const U64 kept = select(within_word, U64{shifted.mid, shifted.hi}, widen(shifted.hi));
  const U64 rounded =
      round_significand(shift_out({add_sticky_bit(kept.lo, sticky_bits), kept.hi}, 11));
  const U64 result = assemble(clamp_signed(exponent_less_one, 0, kMaxExponent - 1), rounded);
  // Rounding toward zero overflows to the largest finite number, which precedes infinity.
  const Int overflow_offset = rounds_toward_zero(exponent)
                                  ? get_sign_mask(exponent - kMinInfiniteExponent)
                                  : exponent.make_constant(0);
  const Int lo = select(result.hi < kInfinity, result.lo, overflow_offset);
  const Int largest = min(bits.hi, overflow_offset + kInfinity);  // Zero for zero.
  return copy_sign({lo, min(result.hi, largest)}, sign);
}

}  // namespace

Value find_source_call(U64 a, const HelperKind& kind) {
  const Function* helper = find_helper(a.builder(), kind);
  const auto find_call = [&](Int word, uint32_t component) -> Value {
    Value element = word.value;
    if (!is_plain(element, Op::CompositeExtract) || element->literal(1) != component)
      return nullptr;
    Value whole = element->operand(0);
    return whole->op == Op::FunctionCall && whole->operand(0) == helper ? whole : nullptr;
  };
  Value source = find_call(a.lo, 0);
  return source == find_call(a.hi, 1) ? source : nullptr;
}

Int insert(Int base, IntOperand bits, IntOperand offset, IntOperand count) {
  Builder& builder = *base.builder;
  if (builder.is_rare && offset.value == nullptr && count.value == nullptr) {
    // SwiftShader compiles these much faster than OpBitFieldInsert.
    const uint64_t mask = low_mask(count.number) << offset.number;
    const Int moved = as_int(builder, bits.materialize(base)) << offset.number & mask;
    return (base & ~mask) | moved;
  }
  return as_int(builder, builder.emit(Op::BitFieldInsert, base.module().uint_type(),
                                      {base.value, bits.materialize(base), offset.materialize(base),
                                       count.materialize(base)}));
}

Int clamp_signed(Int a, IntOperand low, IntOperand high) {
  Builder& builder = *a.builder;
  return as_int(builder, builder.emit(Op::GlslSClamp, a.module().uint_type(),
                                      {a.value, low.materialize(a), high.materialize(a)}));
}

Bool have_midrange_exponents(std::initializer_list<U64> numbers) {
  Int max_distance = numbers.begin()->hi.make_constant(0);
  for (const U64& number : numbers) {
    const Int distance = get_exponent(number) - kMinMidrangeExponent;
    if (!distance.is_constant() || distance.get_possible_ones() >= kMidrangeExponentCount)
      max_distance = max(distance, max_distance);
  }
  return max_distance < kMidrangeExponentCount;
}

Unpacked unpack(U64 a) { return call<Sharing::kSlowPath>(kUnpackHelper, unpack_any, a); }

U64 pack(Int sign, Int exponent, U64 magnitude) {
  return call<Sharing::kSlowPath>(kPackHelper, pack_any, sign, exponent, magnitude);
}

Normalized normalize(U64 a) {
  const Bool is_short = a.hi == 0;
  const U64 words = select(is_short, U64{a.lo.make_constant(0), a.lo}, a);
  const Int top = find_highest_bit(words.hi | 1);
  return {shift_to_top(words, top), select(is_short, top, top + 32)};
}

U64 shift_to_top(U64 a, Int top) {
  const Int count = top ^ 31;
  const Int spilled = a.lo >> 1 >> top;
  return {a.lo << count, a.hi << count | spilled};
}

Unrounded shift_out(U64 a, uint32_t count) {
  return {{extract_word(a, count), a.hi >> count}, a.lo << (32 - count)};
}

// Copying the lowest bit of `kept` into `discarded` makes a tie round up only for an odd number.
Int get_rounding_increment(Int kept, Int discarded) {
  return carry(insert(discarded, kept, 0, 1), ~kSign);
}

U96 shift_left(U96 a, Int count, Int complement) {
  const Int from_lo = a.lo >> complement;
  const Int from_mid = a.mid >> complement;
  return {a.lo << count, a.mid << count | from_lo, a.hi << count | from_mid};
}

U96 shift_right_exactly(U64 a, Int count, bool is_signed) {
  // Multiplying by this shifts left by 32 - count, even where that is 32.
  const Int spill = a.lo.make_constant(2) << (count ^ 31);
  const Int from_hi = a.hi * spill;
  return {a.lo * spill, (a.lo >> count) + from_hi,
          is_signed ? shift_right_signed(a.hi, count) : a.hi >> count};
}

}  // namespace spvlower::f64
