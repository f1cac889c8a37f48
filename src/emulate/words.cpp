#include "emulate/words.hpp"

#include "emulate/float/half.hpp"
#include "emulate/integer/u64.hpp"

namespace spvlower {
namespace {

// The cheapest conversion between a half and its bits that the module's types allow.
enum class HalfBitcastMethod { kLegalized, kInt16, kPair, kFloat };

HalfBitcastMethod select_half_bitcast_method(const Builder& builder) {
  const LoweringPlan& plan = builder.plan();
  if (plan.lowers(kFloat16)) return HalfBitcastMethod::kLegalized;
  if (builder.module().has(Capability::Int16) && !plan.lowers(kInt16))
    return HalfBitcastMethod::kInt16;
  return plan.lowers(kPack32 | kUnpack32) ? HalfBitcastMethod::kFloat : HalfBitcastMethod::kPair;
}

Type* get_legalized_type(Module& module, const Type* narrow) {
  return module.number_type(narrow->scalar, 32, narrow->component_count);
}

bool is_two_words(const Type* type) { return type->is_pointer() || type->width == 64; }

}  // namespace

Value unwrap(Builder& builder, Value narrow) {
  return builder.emit(Op::Unwrap, get_legalized_type(builder.module(), narrow->type), {narrow});
}

Value wrap(Builder& builder, Value legalized, Type* narrow) {
  return builder.emit(Op::Wrap, narrow,
                      {builder.cast(legalized, get_legalized_type(builder.module(), narrow))});
}

Int get_scalar_bits(Builder& builder, Value scalar) {
  Module& module = builder.module();
  if (scalar->type->width == 32) return as_int(builder, builder.cast(scalar, module.uint_type()));
  if (scalar->type->is_int()) return zero_extend(as_int(builder, scalar));
  const Float half = as_float(builder, scalar);
  switch (select_half_bitcast_method(builder)) {
    case HalfBitcastMethod::kLegalized:
      return float_to_half(as_float(builder, unwrap(builder, scalar)));
    case HalfBitcastMethod::kInt16: return zero_extend(get_bits(half));
    case HalfBitcastMethod::kFloat: return float_to_half(convert(half, 32));
    default:
      return as_int(builder, builder.cast(builder.splat(scalar, 2), module.uint_type())) & 0xffff;
  }
}

Value scalar_from_bits(Int bits, Type* type) {
  Builder& builder = *bits.builder;
  if (type->width == 32) return builder.cast(bits.value, type);
  if (type->is_int()) return builder.cast(zero_extend(bits, type->width).value, type);
  switch (select_half_bitcast_method(builder)) {
    case HalfBitcastMethod::kLegalized: return wrap(builder, half_to_float(bits).value, type);
    case HalfBitcastMethod::kInt16: return float_from_bits(zero_extend(bits, 16)).value;
    case HalfBitcastMethod::kFloat: return convert(half_to_float(bits), 16).value;
    default:
      return builder.extract(
          builder.cast(bits.value, builder.module().with_component_count(type, 2)), 0);
  }
}

Values to_words(Builder& builder, Value value) {
  Values words;
  const uint32_t width = value->type->width;
  for (uint32_t component = 0; component < std::max<uint32_t>(value->type->component_count, 1);
       ++component) {
    Value scalar = builder.get_component(value, component);
    if (is_two_words(value->type)) {
      const U64 halves = split(builder, scalar);
      words.append(Operands{halves.lo.value, halves.hi.value});
    } else if (const uint32_t shift = component * width % 32; shift == 0) {
      words.push_back(get_scalar_bits(builder, scalar).value);
    } else {
      Value& last = words[words.size() - 1];
      last = (as_int(builder, last) | get_scalar_bits(builder, scalar) << shift).value;
    }
  }
  return words;
}

Value from_words(Builder& builder, Operands words, Type* type) {
  const auto make_component = [&](uint32_t component) {
    if (is_two_words(type)) {
      const size_t first = 2 * size_t{component};
      return join({as_int(builder, words[first]), as_int(builder, words[first + 1])},
                  type->component_type());
    }
    const uint32_t offset = component * type->width;
    return scalar_from_bits(as_int(builder, words[offset / 32]) >> offset % 32,
                            type->component_type());
  };
  return type->is_pointer() ? make_component(0) : builder.map_components(type, make_component);
}

Int to_word(Builder& builder, Value integer, bool is_signed) {
  const Int value = as_int(builder, integer);
  return is_signed ? sign_extend(value) : zero_extend(value);
}

}  // namespace spvlower
