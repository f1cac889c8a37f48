#pragma once

#include "analysis/dominators.hpp"
#include "ir/module.hpp"
#include "proofs/samples.hpp"

namespace spvlower::proofs {

// A module with a function of one block, whose instructions are as the reader would leave them.
struct ScratchFunction {
  ScratchFunction() {
    block.terminator = module.make(Op::ReturnValue, module.none(), {module.u32(0)});
    analyze_control_flow(function);
  }

  Value add_parameter(Type* type) {
    return append(function.parameters, Op::FunctionParameter, type, {});
  }
  // A parameter with random known bits.
  Value add_parameter(Type* type, Samples& samples) {
    Value value = add_parameter(type);
    if (!type->is_int()) return value;
    if (samples.sample_below(3) != 0) value->possible_ones = samples.sample_bits(type->width);
    if (samples.sample_below(3) == 0)
      value->sign_copies = static_cast<uint8_t>(samples.sample_below(type->width));
    return value;
  }

  Value add(Op op, Type* type, Operands operands) { return append(block.body, op, type, operands); }
  Value& result() const { return block.terminator->operand(0); }

  Module module;
  Function& function = *module.make_function(module.type(Op::TypeFunction, {module.none()}));
  Block& block = *function.blocks.push_back(module.make_block(function));

 private:
  Value append(ArenaVector<Value>& list, Op op, Type* type, Operands operands) {
    function.reachable_type_flags |= type->type_flags;
    list.push_back(module.make(op, type, operands));
    list.back()->block = &block;
    return list.back();
  }
};

}  // namespace spvlower::proofs
