#include "passes/interface/stage_constants.hpp"

#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

// Word `index` of a 64-bit scalar or vector.
Value extract_constant_word(Module& module, Value constant, uint32_t index) {
  Value scalar = constant->type->is_vector() ? extract_constant_element(module, constant, index / 2)
                                             : constant;
  if (scalar->op == Op::Undef) return module.u32(0);
  if (!scalar->has(kKnown)) {
    cannot_lower(module, *scalar, "a 64-bit initializer of an output must be a known constant",
                 ErrorCode::kNeedsSpecialization);
  }
  return module.u32(static_cast<uint32_t>(scalar->constant_value() >> (32 * (index % 2))));
}

Value widen_narrow_constant(Module& module, Value constant, Type* type) {
  const uint32_t width = constant->type->width;
  if (constant->has(kKnown)) {
    const uint64_t bits = constant->constant_value();
    if (type->is_float()) return module.constant(type, widen_half(bits));
    return module.constant(
        type, type->is_signed ? static_cast<uint64_t>(sign_extend(bits, width)) : bits);
  }
  if (type->is_float()) return module.spec_op(Op::FConvert, type, {constant});
  // A specialization constant may use OpUConvert only from SPIR-V 1.4 on.
  Value extended = module.spec_op(Op::SConvert, type, {constant});
  if (type->is_signed) return extended;
  return module.spec_op(Op::BitwiseAnd, type, {extended, module.u32(low_mask(width))});
}

}  // namespace

Value extract_constant_element(Module& module, Value composite, uint32_t index) {
  Type* type = composite->type->element_type(index);
  switch (composite->op) {
    case Op::ConstantNull: return module.null(type);
    case Op::Undef: return module.undef(type);
    case Op::ConstantComposite:
    case Op::SpecConstantComposite: return composite->operand(index);
    default: return module.spec_op(Op::CompositeExtract, type, {composite, module.literal(index)});
  }
}

Value make_composite_constant(Module& module, Type* type, Operands elements) {
  const auto is_specializable = [](const Node* element) {
    return element->has(kSpecOp) || is_spec_constant(element->op) ||
           element->op == Op::SpecConstantComposite;
  };
  return std::ranges::any_of(elements, is_specializable)
             ? module.make(Op::SpecConstantComposite, type, elements)
             : module.constant_composite(type, elements);
}

Value widen_stage_constant(Module& module, Value constant, Type* type) {
  if (constant->type == type) return constant;
  if (constant->op == Op::ConstantNull || constant->op == Op::Undef) return module.null(type);
  if (type->is_scalar()) return widen_narrow_constant(module, constant, type);
  module.spend(type->element_count());
  const auto compose_words = [&](Type* vector_type, uint32_t first_word) {
    Values words;
    for (uint32_t index = 0; index < vector_type->component_count; ++index)
      words.push_back(extract_constant_word(module, constant, first_word + index));
    return module.constant_composite(vector_type, words);
  };
  const bool becomes_words = constant->type->width == 64;
  if (becomes_words && type->is_vector()) return compose_words(type, 0);
  Values elements;
  for (uint32_t index = 0; index < type->element_count(); ++index) {
    Type* element_type = type->element_type(index);
    elements.push_back(becomes_words
                           ? compose_words(element_type, index * element_type->component_count)
                           : widen_stage_constant(module,
                                                  extract_constant_element(module, constant, index),
                                                  element_type));
  }
  return make_composite_constant(module, type, elements);
}

}  // namespace spvlower
