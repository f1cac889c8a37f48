#include "emulate/float/half.hpp"
#include "emulate/words.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {
namespace {

// Whether a 64-bit value's legalized type can be bitcast to and from `type`.
bool is_64_bit_view(const Type* type) {
  return type->is_pointer() || (type->width >= 32 && type->width * type->component_count == 64);
}

Value bitcast_through_words(Builder& builder, Value value, Type* type) {
  return from_words(builder, to_words(builder, value), type);
}

Value pack_with_shifts(Builder& builder, Value value, Type* type) {
  Module& module = builder.module();
  const uint32_t from = value->type->width;
  const auto get_integer_component = [&](uint32_t component) {
    Value scalar = builder.get_component(value, component);
    return from < 64 ? get_scalar_bits(builder, scalar)
                     : as_int(builder, builder.cast(scalar, module.uint_type(64)));
  };
  return builder.map_components(type, [&](uint32_t component) {
    const uint32_t start = component * type->width;
    if (type->width < 64) {
      return scalar_from_bits(zero_extend(get_integer_component(start / 64) >> start % 64),
                              type->component_type());
    }
    Int packed = as_int(builder, module.constant(module.uint_type(64), 0));
    for (uint32_t shift = 0; shift < 64; shift += from) {
      packed = packed | zero_extend(get_integer_component((start + shift) / from), 64) << shift;
    }
    return packed.value;
  });
}

struct NormalizedFormat {
  uint32_t bits;
  bool is_signed;

  explicit NormalizedFormat(const Node& node, const Type* floats)
      : bits(32U / floats->component_count), is_signed(get_short_name(node.op).contains("Snorm")) {}

  double get_scale() const { return static_cast<double>(low_mask(is_signed ? bits - 1 : bits)); }
};

Int convert_to_normalized(Float value, NormalizedFormat format) {
  Builder& builder = *value.builder;
  Value clamped = builder.emit(Op::GlslFClamp, value.type(),
                               {value.value, value.make_constant(format.is_signed ? -1 : 0).value,
                                value.make_constant(1).value});
  const Float rounded = apply(Op::GlslRoundEven, as_float(builder, clamped) * format.get_scale());
  // Converting a NaN would be undefined behaviour. This exact sum has the integer in its low bits.
  const PreciseScope precise(builder);
  return get_bits(rounded + 0x1.8p23) & low_mask(format.bits);
}

}  // namespace

Value lower_address_conversion(Builder& builder, const Node& node) {
  Type* pair = builder.module().uint_type(32, 2);
  Value source = node.operand(0);
  const auto is_retyped = [&](const Type* type) {
    return builder.plan().lowers_type(type) || builder.plan().flattens_address(type);
  };
  if (!(is_retyped(source->type) || is_retyped(node.type)) || touches_opaque_type(node))
    return nullptr;
  if (node.op == Op::ConvertPtrToU) {
    Value words = builder.cast(source, pair);
    return node.type->width == 64
               ? words
               : zero_extend(as_int(builder, builder.extract(words, 0)), node.type->width).value;
  }
  if (source->type->width == 64) return builder.cast(source, pair);
  return builder.construct(pair, {to_word(builder, source, false).value, builder.module().u32(0)});
}

Value lower_bitcast(Builder& builder, const Node& node) {
  Value source = node.operand(0);
  if (is_64_bit_view(source->type) && is_64_bit_view(node.type)) {
    return node.op == Op::Bitcast ? nullptr : builder.cast(source, node.type);
  }
  if (source->type->width < 32 && source->type->same_shape(node.type)) return nullptr;
  return bitcast_through_words(builder, source, node.type);
}

// The other 64-bit classes are lowered to these bitcasts. So where the shifts, ors or conversions
// that would replace them are lowered too, they stay as the target's way to reach a value's halves.
Value expand_packing_bitcast(Builder& builder, const Node& node) {
  Value source = node.operand(0);
  if (source->type->width < 64 && node.type->width < 64)
    return bitcast_through_words(builder, source, node.type);
  if (builder.module().has(Capability::Int64) &&
      !builder.plan().lowers(kInt64 | kShift64 | kLogic64 | kConv64)) {
    return pack_with_shifts(builder, source, node.type);
  }
  return nullptr;
}

Value expand_packing(Builder& builder, const Node& node) {
  Module& module = builder.module();
  const bool is_half = node.op == Op::GlslPackHalf2x16 || node.op == Op::GlslUnpackHalf2x16;
  if (get_op_info(node.op).signature == Signature::kPack) {
    const Float value = as_float(builder, node.operand(0));
    const NormalizedFormat format(node, value.type());
    const Int fields = is_half ? float_to_half(value) : convert_to_normalized(value, format);
    Int packed = make_word_constant(builder, 0);
    for (uint32_t component = 0; component < value.type()->component_count; ++component) {
      packed = packed | as_int(builder, builder.extract(fields.value, component))
                            << uint64_t{component} * format.bits;
    }
    return packed.value;
  }
  const NormalizedFormat format(node, node.type);
  const Int packed = as_int(builder, node.operand(0));
  const Int fields = as_int(
      builder, builder.map_components(
                   module.uint_type(32, node.type->component_count), [&](uint32_t component) {
                     const uint32_t offset = component * format.bits;
                     if (is_half) return (packed >> offset).value;
                     return (format.is_signed ? extract_signed_bits(packed, offset, format.bits)
                                              : extract_bits(packed, offset, format.bits))
                         .value;
                   }));
  if (is_half) return half_to_float(fields).value;
  const Float scaled = to_float_signed(fields) / format.get_scale();
  return (format.is_signed ? apply(Op::GlslFMax, scaled, -1.0) : scaled).value;
}

}  // namespace spvlower
