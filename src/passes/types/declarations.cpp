#include "passes/types/declarations.hpp"

#include "ir/diagnostics.hpp"
#include "ir/printer.hpp"
#include "passes/edits.hpp"

namespace spvlower {
namespace {

bool describes_stored_address(const Annotation& annotation) {
  return annotation.is(Decoration::AliasedPointer) || annotation.is(Decoration::RestrictPointer);
}

}  // namespace

Type* Declarations::map_type(Type* type, const Node& user) {
  Type* mapped = mapping_.map(type);
  if (mapped == nullptr) {
    cannot_lower(module_, user,
                 concat("no lowering for ", print_type(type),
                        ", which has a lowered type inside a cooperative matrix, an image or "
                        "another opaque type"));
  }
  return mapped;
}

Value Declarations::map_operand(Value original, const Node& user) {
  Value value = resolve_replacement(original);
  if (value != original || value->block != nullptr || value->op == Op::Function ||
      value->op == Op::Variable)
    return value;
  return is_type(value->op) ? map_type(static_cast<Type*>(value), user)
                            : convert_constant(value, map_type(value->type, user));
}

void Declarations::retype_variable(Value& variable) {
  Type* type = map_type(variable->type, *variable);
  if (type == variable->type) return;
  const Node& original = *variable;
  variable = replace_variable(module_, *variable, type->element, [&](const Annotation& annotation) {
    return !describes_stored_address(annotation) || strip_arrays(type->element)->is_address();
  });
  if (original.operand_count == 1) return;
  Value initializer = original.operand(1);
  module_.set_operands(*variable,
                       {original.operand(0), initializer->op == Op::Variable
                                                 ? resolve_replacement(initializer)
                                                 : convert_constant(initializer, type->element)});
}

void Declarations::retype_signature(Function& function) {
  function.operand(1) = map_type(function.signature(), function);
  if (function.type != function.signature()->operand_type(0))
    function.flags &= static_cast<uint8_t>(~kRelaxed);
  function.type = function.signature()->operand_type(0);
  for (Value& parameter : function.parameters) {
    Type* type = map_type(parameter->type, function);
    if (type == parameter->type) continue;
    Value retyped = module_.make(Op::FunctionParameter, type, {});
    retyped->block = parameter->block;
    const bool points_to_address = type->is_pointer() && strip_arrays(type->element)->is_address();
    module_.copy_annotations(*parameter, *retyped, [&](const Annotation& annotation) {
      return annotation.is_name() ||
             (type->is_pointer() && (points_to_address || !describes_stored_address(annotation)));
    });
    parameter = parameter->replacement = retyped;
  }
}

Value Declarations::convert_constant(Value constant, Type* type) {
  if (constant->type == type) return constant;
  if (constant->op == Op::Undef) return module_.undef(type);
  if (constant->op == Op::ConstantNull) return module_.null(type);
  if (constant->op == Op::Constant) return mapping_.map_scalar(constant, type);
  auto& [cached_type, cached_value] = constants_[constant];
  if (cached_type == type) return cached_value;
  Value result = convert_composite(*constant, type);
  constants_[constant] = {type, result};
  return result;
}

// A vector that gains a component repeats its last component.
Value Declarations::convert_composite(Node& constant, Type* type) {
  if (constant.has(kSpecOp) && type->is_vector() && constant.type->component_count == 3 &&
      type->element == constant.type->element) {
    const auto component = [&](uint32_t index) { return module_.literal(index); };
    return module_.spec_op(
        Op::VectorShuffle, type,
        {&constant, &constant, component(0), component(1), component(2), component(2)});
  }
  if (constant.op != Op::ConstantComposite && constant.op != Op::SpecConstantComposite) {
    cannot_lower(module_, constant,
                 concat("no constant instruction converts it from ", print_type(constant.type),
                        " to ", print_type(type)));
  }
  Values elements;
  for (uint32_t index = 0; index < std::max(type->element_count(), constant.operand_count);
       ++index) {
    elements.push_back(convert_constant(
        constant.operand(std::min(index, constant.operand_count - 1)), type->element_type(index)));
  }
  return constant.op == Op::ConstantComposite ? module_.constant_composite(type, elements)
                                              : module_.make(constant.op, type, elements);
}

}  // namespace spvlower
