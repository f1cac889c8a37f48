#include "emulate/float/half.hpp"
#include "emulate/float/minifloat.hpp"
#include "emulate/words.hpp"
#include "passes/operations/families.hpp"

// Conversions between a lowered type and bfloat16 or an 8-bit float go through a 32-bit float,
// which represents every value of those types.
namespace spvlower {
namespace {

// A scalar or short vector of bfloat16 or 8-bit floats.
struct EncodedFloats {
  Type* element = nullptr;
  uint32_t count = 1;

  explicit EncodedFloats(Type* type) {
    if (type->op == Op::TypeVector) {
      count = type->literal(1);
      type = type->element;
    }
    if (type->op == Op::TypeFloat && count <= 4 &&
        (type->type_flags & (kHasOpaque16 | kHasOpaque8)) != 0)
      element = type;
  }

  uint32_t get_bit_count() const { return element->literal(0) * count; }
  uint32_t get_word_count() const { return (get_bit_count() + 31) / 32; }
  // The vector type of the same elements that fills whole words.
  Type* get_padded_type(Module& module) const {
    return module.type(Op::TypeVector,
                       {element, module.literal(get_word_count() * 32 / element->literal(0))});
  }
};

// Selects the first `count` components of `value`, repeating the last one if it has fewer.
Value resize_vector(Builder& builder, Value value, Type* type) {
  if (value->type == type) return value;
  const uint32_t source_count = EncodedFloats(value->type).count;
  const uint32_t count = EncodedFloats(type).count;
  Module& module = builder.module();
  if (source_count == 1)
    return builder.emit(Op::CompositeConstruct, type, Values(count, value), kNoSimplify);
  if (count == 1)
    return builder.emit(Op::CompositeExtract, type, {value, module.literal(0)}, kNoSimplify);
  Values operands{value, value};
  for (uint32_t index = 0; index < count; ++index)
    operands.push_back(module.literal(std::min(index, source_count - 1)));
  return builder.emit(Op::VectorShuffle, type, operands, kNoSimplify);
}

Value lower_opaque_bitcast(Builder& builder, const Node& node, const EncodedFloats& encoded,
                           const Type& plain) {
  if (encoded.get_bit_count() != uint32_t{plain.width} * plain.component_count) return nullptr;
  Module& module = builder.module();
  Type* padded_type = encoded.get_padded_type(module);
  Type* words_type = module.uint_type(32, encoded.get_word_count());
  if (node.type != &plain) {
    Value words = builder.construct(words_type, to_words(builder, node.operand(0)));
    return resize_vector(builder, builder.emit(Op::Bitcast, padded_type, {words}, kNoSimplify),
                         node.type);
  }
  Value padded = resize_vector(builder, node.operand(0), padded_type);
  Value words = builder.emit(Op::Bitcast, words_type, {padded}, kNoSimplify);
  return from_words(builder, to_words(builder, words), node.type);
}

Value convert_to_single(Builder& builder, Op op, Value source, Type* single_type) {
  if (source->type->width < 64) return builder.emit(op, single_type, {source});
  if (source->type->is_float()) return double_to_odd_float(as_float(builder, source)).value;
  return builder.map_components(single_type, [&](uint32_t component) {
    const U64 value = split(builder, builder.get_component(source, component));
    return integer_to_odd_float(value, op == Op::ConvertSToF).value;
  });
}

}  // namespace

Value lower_opaque_conversion(Builder& builder, const Node& node) {
  if (node.operand_count != 1) return nullptr;
  Value source = node.operand(0);
  const bool is_from_encoded = EncodedFloats(source->type).element != nullptr;
  const EncodedFloats encoded(is_from_encoded ? source->type : node.type);
  const Type& plain = *(is_from_encoded ? node.type : source->type);
  if (encoded.element == nullptr || plain.component_count == 0) return nullptr;
  if (node.op == Op::Bitcast) return lower_opaque_bitcast(builder, node, encoded, plain);

  const Signature signature = get_op_info(node.op).signature;
  const bool is_valid = plain.is_float() ? signature == Signature::kFloatToFloat
                                         : signature == (is_from_encoded ? Signature::kFloatToInt
                                                                         : Signature::kIntToFloat);
  if (!is_valid || encoded.count != plain.component_count) return nullptr;
  Type* single_type = builder.module().float_type(32, encoded.count);
  if (is_from_encoded) {
    Value single = builder.emit(Op::FConvert, single_type, {source}, kNoSimplify);
    return builder.emit_like(node, node.type, {single});
  }
  Node conversion = node;
  conversion.op = Op::FConvert;
  return builder.emit_like(conversion, node.type,
                           {convert_to_single(builder, node.op, source, single_type)});
}

}  // namespace spvlower
