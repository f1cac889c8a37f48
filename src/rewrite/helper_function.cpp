#include "rewrite/helper_function.hpp"

#include "rewrite/cfg_editor.hpp"
#include "support/text.hpp"

namespace spvlower {
namespace {

Function& make_helper(Module& module, Type* result, Operands arguments,
                      uint16_t float_environment) {
  Values signature{result};
  for (Value argument : arguments) signature.push_back(argument->type);
  Function& function = *module.make_function(module.type(Op::TypeFunction, signature));
  function.is_helper = true;
  function.float_environment = float_environment;
  function.blocks.push_back(module.make_block(function));
  return function;
}

Function* build_helper(Builder& caller, const HelperKey& key, Type* result, Operands arguments,
                       HelperBody body) {
  Module& module = caller.module();
  Function& function = make_helper(module, result, arguments, caller.function().float_environment);
  std::string name = concat("spvlower_", key.kind->name);
  for (const uint64_t parameter : key.variant) name += concat("_", parameter);
  module.set_name(function, name);
  Builder builder(caller.context(), function, caller.lowering());
  builder.enter(*function.blocks[0]);
  for (Value argument : arguments) {
    function.parameters.push_back(module.make(Op::FunctionParameter, argument->type, {}))->block =
        &builder.block();
  }
  Value returned = builder.cast(body(builder, function.parameters), result);
  set_terminator(module, builder.block(), Op::ReturnValue, {returned});
  update_control_flow(module, function);
  return &function;
}

Context::Helper& get_helper(const Builder& builder, HelperKey& key) {
  key.float_environment = builder.function().float_environment;
  return builder.context().helpers[key];
}

Value emit_call(Builder& builder, HelperKey& key, Type* result, Operands arguments, HelperBody body,
                uint8_t flags) {
  Function*& function = get_helper(builder, key).function;
  if (function == nullptr) {
    function = build_helper(builder, key, result, arguments, body);
    function->flags |= flags;
  }
  Values operands{function};
  for (size_t index = 0; index < arguments.size(); ++index) {
    operands.push_back(
        builder.cast(arguments[index], function->signature()->operand_type(index + 1)));
  }
  return builder.cast(builder.emit(Op::FunctionCall, function->type, operands), result);
}

}  // namespace

Value call_helper(Builder& builder, HelperKey key, Type* result, Operands arguments,
                  HelperBody body) {
  if (std::ranges::all_of(arguments, [](Value argument) { return argument->has(kKnown); })) {
    const auto on_constants = [&](Builder& inner) { return body(inner, arguments); };
    if (Value folded = fold_to_constant(builder.context(), result, on_constants, builder.lowering(),
                                        builder.function().float_environment)) {
      return folded;
    }
  }
  return emit_call(builder, key, result, arguments, body, kInvariant);
}

Value call_effectful_helper(Builder& builder, HelperKey key, Type* result, Operands arguments,
                            HelperBody body) {
  return emit_call(builder, key, result, arguments, body, 0);
}

Value inline_or_call(Builder& builder, HelperKey key, uint32_t budget, Type* result,
                     Operands arguments, HelperBody body) {
  if (get_helper(builder, key).use_count++ < budget)
    return builder.cast(body(builder, arguments), result);
  return call_helper(builder, std::move(key), result, arguments, body);
}

Function* find_helper(const Builder& builder, HelperKey key) {
  key.float_environment = builder.function().float_environment;
  const auto found = builder.context().helpers.find(key);
  return found != builder.context().helpers.end() ? found->second.function : nullptr;
}

uint32_t count_helper_use(Builder& builder, HelperKey key) {
  return get_helper(builder, key).use_count++;
}

Value fold_to_constant(Context& context, Type* result, FunctionRef<Value(Builder&)> body,
                       Lowering lowering, uint16_t float_environment) {
  Module& module = context.module;
  Function& scratch = make_helper(module, result, {}, float_environment);
  module.functions.pop_back();
  Builder builder(context, scratch, lowering);
  builder.enter(*scratch.blocks[0]);
  Value value = builder.cast(body(builder), result);
  return value->has(kKnown) ? value : nullptr;
}

}  // namespace spvlower
