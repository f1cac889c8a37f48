#include "rewrite/simplify_conversions.hpp"

#include "ir/evaluate.hpp"

namespace spvlower {
namespace {

Value fold_bitcast(Builder& builder, Value known, Type* type) {
  const uint32_t from = known->type->width;
  return builder.map_components(type, [&](uint32_t component) {
    uint64_t bits = 0;
    for (uint32_t offset = 0; offset < type->width; offset += from) {
      const uint32_t position = component * type->width + offset;
      bits |= get_component_bits(known, position / from) >> (position % from) << offset;
    }
    return builder.module().constant(type->component_type(), bits);
  });
}

Value simplify_bitcast(Builder& builder, const Node& node) {
  Value source = node.operand(0);
  if (source->type == node.type) return source;
  if (source->has(kKnown) && !node.type->is_pointer())
    return fold_bitcast(builder, source, node.type);
  if (source->op == Op::Undef && !node.type->is_pointer()) return builder.module().undef(node.type);
  if (!is_plain(source, Op::Bitcast)) return nullptr;
  Value origin = source->operand(0);
  if (origin->type == node.type) return origin;
  // Other pairs stay apart: lowering makes them out of the casts that it cannot keep.
  const uint32_t first = origin->type->component_count;
  const uint32_t middle = source->type->component_count;
  const uint32_t last = node.type->component_count;
  const bool fuses = first != 0 && middle != 0 && last != 0 &&
                     (first == middle || middle == last || (first == 1 && last == 1) ||
                      (origin->type->width == 32 && node.type->width == 32));
  return fuses ? origin : nullptr;
}

Value simplify_wrapping(Builder& builder, const Node& node) {
  Value source = strip_sign(node.operand(0));
  if (source->op == Op::Undef) return builder.module().undef(node.type);
  if (node.op == Op::Unwrap && is_plain(source, Op::Wrap)) return source->operand(0);
  if (node.op == Op::Wrap || !source->has(kKnown)) return nullptr;
  Module& module = builder.module();
  return builder.map_components(node.type, [&](uint32_t component) {
    const uint64_t bits = get_component_bits(source, component);
    return module.constant(node.type->component_type(),
                           node.type->is_int() ? bits : widen_half(bits));
  });
}

// Rounding twice to the same precision is rounding once, and a half's bits survive the round trip.
Value simplify_half(Builder& builder, const Node& node) {
  Value source = node.operand(0);
  Value conversion = is_plain(source, Op::CompositeExtract) ? source->operand(0) : source;
  if (!is_plain(conversion, Op::RoundToHalf) && !is_plain(conversion, Op::HalfToFloat))
    return nullptr;
  if (node.op == Op::RoundToHalf) return source;
  Value inner = conversion == source ? conversion->operand(0)
                                     : builder.extract(conversion->operand(0), source->literal(1));
  if (conversion->op == Op::RoundToHalf) return builder.emit(node.op, node.type, {inner});
  return builder.emit(Op::BitwiseAnd, node.type,
                      {inner, builder.module().constant(node.type, 0xffff)});
}

}  // namespace

Value simplify_conversion(Builder& builder, const Node& node) {
  switch (node.op) {
    case Op::Bitcast: return simplify_bitcast(builder, node);
    case Op::Wrap:
    case Op::Unwrap: return simplify_wrapping(builder, node);
    case Op::RoundToHalf:
    case Op::FloatToHalf: return simplify_half(builder, node);
    case Op::UConvert:
    case Op::SConvert:
    case Op::FConvert:
      return node.operand(0)->type->width == node.type->width ? node.operand(0) : nullptr;
    default: return nullptr;
  }
}

}  // namespace spvlower
