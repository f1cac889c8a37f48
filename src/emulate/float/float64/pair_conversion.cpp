#include "emulate/float/float64/format.hpp"
#include "emulate/float/float64/operations.hpp"
#include "emulate/float/float64/pair.hpp"
#include "emulate/float/single.hpp"

namespace spvlower::f64 {
namespace {

constexpr HelperKind kToPairHelper{"f64_to_pair"};
constexpr HelperKind kFromPairHelper{"f64_from_pair"};
constexpr uint32_t kInlinePairConversions = 16;

// The high words of the doubles whose exponents are those of a float's zero and infinity.
constexpr uint32_t kSingleZero = (kBias - 127) << kFractionBits;
constexpr uint32_t kSingleInfinity = (kBias + 128) << kFractionBits;
// The fraction bits of a double that a float lacks.
constexpr uint32_t kExtraBits = 29;

// Has no branch, as `a` may be an undefined value that the shader only copies.
Pair split_double(U64 a) {
  const Int magnitude = a.hi & ~kSign;
  const Bool is_in_range = magnitude < kSingleInfinity;
  const Int special =
      select(magnitude > kInfinity, f32::kQuietNan, a.hi.make_constant(f32::kInfinity));
  const Int shifted = extract_word({a.lo, max(magnitude, kSingleZero)}, kExtraBits);
  const Int rebiased = shifted - (kSingleZero << (32 - kExtraBits));
  const Int high = insert(a.hi, select(is_in_range, rebiased, special), 0, 31);
  const Float extra = to_float(a.lo & low_mask(kExtraBits)) * 0x1p-52;
  const Float low = extra * float_from_bits(high & (kSign | f32::kInfinity));
  return {float_from_bits(high), select(is_in_range, low, low.make_constant(0))};
}

// Adds `low` to the bits of `high`, in units of the last place of the result.
U64 join_floats(U64 encoded) {
  const Int high = encoded.hi;
  const Int low = encoded.lo;
  const U64 widened = from_single(float_from_bits(high));
  const Int decreases = get_sign_mask(high ^ low);
  // Below a power of two, the unit is half as large.
  const Int exponent = extract_bits(high + decreases, f32::kFractionBits, 8);
  const Int low_exponent = extract_bits(low, f32::kFractionBits, 8);
  const Int significand = low << 8 | kSign;
  const Int count = exponent - low_exponent - (kExtraBits - 8);
  const Bool is_finite = (high & ~kSign) < f32::kInfinity;
  const Bool is_significant = is_finite & (low_exponent != 0) & (count < 32);
  return widened + negate_if(widen(select(is_significant, significand >> count, 0)), decreases);
}

}  // namespace

Pair to_pair(U64 a) {
  if (const auto pair = find_source_pair(a)) return *pair;
  if (const auto single = find_source_single(a)) return {*single, single->make_constant(0)};
  if (a.is_constant()) return split_double(a);
  Builder& builder = a.builder();
  Type* type = builder.module().uint_type(32, 2);
  Value encoded = inline_or_call(
      builder, kToPairHelper, kInlinePairConversions, type, get_values(a),
      [&](Builder& inner, Operands words) {
        const PreciseScope scope(inner);
        return inner.construct(
            type, get_values(encode_pair(split_double(get_record<U64>(inner, words)))));
      });
  const Int low = as_int(builder, builder.extract(encoded, 0));
  return decode_pair({low, as_int(builder, builder.extract(encoded, 1))});
}

U64 from_pair(Pair a) { return call(kFromPairHelper, join_floats, encode_pair(a)); }

std::optional<Pair> find_source_pair(U64 a) {
  Value source = find_source_call(a, kFromPairHelper);
  if (source == nullptr) return {};
  return decode_pair(get_record<U64>(a.builder(), source->operands().subspan(1)));
}

}  // namespace spvlower::f64
