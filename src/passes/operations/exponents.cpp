#include "emulate/words.hpp"
#include "passes/operations/families.hpp"

namespace spvlower {

Value lower_ldexp_exponent(Builder& builder, const Node& node) {
  Value exponent = node.operand(1);
  if (exponent->type->width == 32 || touches_opaque_type(node)) return nullptr;
  if (exponent->type->width == 64) {
    // Any exponent beyond these limits overflows or underflows as they do.
    constexpr int64_t kLimit = 4096;
    Module& module = builder.module();
    exponent =
        builder.emit(Op::GlslSClamp, exponent->type,
                     {exponent, module.constant(exponent->type, static_cast<uint64_t>(-kLimit)),
                      module.constant(exponent->type, kLimit)});
  }
  return builder.emit(node.op, node.type,
                      {node.operand(0), to_word(builder, exponent, true).value});
}

Value lower_frexp_or_modf(Builder& builder, const Node& node) {
  Module& module = builder.module();
  Value x = node.operand(0);
  Type* second_type = node.type->element_type(1);
  const bool is_frexp = node.op == Op::GlslFrexpStruct;
  Type* exponent_type = module.number_type(Scalar::kInt, 32, x->type->component_count, true);
  if (x->type->width == 64 && builder.plan().lowers(kFloat64)) {
    Values second_components;
    Value first = builder.map_components(x->type, [&](uint32_t component) {
      Value scalar = builder.get_component(x, component);
      const Values pair =
          is_frexp ? frexp_of_double(builder, scalar) : modf_of_double(builder, scalar);
      second_components.push_back(pair[1]);
      return pair[0];
    });
    Value second = builder.construct(is_frexp ? exponent_type : second_type, second_components);
    if (is_frexp) second = builder.emit(Op::SConvert, second_type, {second});
    return builder.construct(node.type, {first, second});
  }
  // Both results for a half are representable as halves, so no conversion rounds.
  Value widened =
      x->type->width == 16 ? builder.emit(Op::FConvert, module.with_width(x->type, 32), {x}) : x;
  Value pair = builder.emit(
      node.op, module.tuple_type({widened->type, is_frexp ? exponent_type : widened->type}),
      {widened});
  Value first = builder.emit(Op::FConvert, x->type, {builder.extract(pair, 0)});
  Value second =
      builder.emit(is_frexp ? Op::SConvert : Op::FConvert, second_type, {builder.extract(pair, 1)});
  return builder.construct(node.type, {first, second});
}

}  // namespace spvlower
