#pragma once

#include "emulate/values.hpp"
#include "passes/operations/lower.hpp"

namespace spvlower::test {

// A builder at the start of an empty function.
class Workbench {
 public:
  explicit Workbench(LoweringPlan plan = {}, Lowering lowering = nullptr)
      : context(module, plan),
        function(
            *module.make_function(module.type(Op::TypeFunction, {module.type(Op::TypeVoid, {})}))),
        builder(context, function, lowering) {
    builder.enter(*function.blocks.push_back(module.make_block(function)));
  }

  // A value of which nothing is known.
  Value unknown(Type* type) {
    Value parameter = module.make(Op::FunctionParameter, type, {});
    parameter->block = function.blocks[0];
    return parameter;
  }
  Int make_unknown_word() { return as_int(builder, unknown(module.uint_type())); }

  size_t count_emitted() const { return function.blocks[0]->body.size(); }

  Module module;
  Context context;
  Function& function;
  Builder builder;
};

}  // namespace spvlower::test
