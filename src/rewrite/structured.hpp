#pragma once

#include "rewrite/builder.hpp"

// Structured control flow at the builder's position, in a helper function or in any function that
// `rebuild` is walking. The builder continues in the construct's merge block.
//
// A value made inside an arm or a loop body is usable only there, so a rewriter must drop what it
// cached there. A convergent instruction must not be emitted under a divergent condition.
namespace spvlower {

// Each arm returns the same number of values, and the result has whichever were computed. A
// constant condition emits one arm and no branch. Leave one arm empty where possible:
// SwiftShader's compile time is exponential in the number of two-armed branches in a loop.
Values if_(Builder& builder, Value condition, FunctionRef<Values()> then,
           FunctionRef<Values()> otherwise);

// `if (condition) then();`
void if_(Builder& builder, Value condition, FunctionRef<void()> then);

// `while (condition(state)) state = step(state);` Returns the last state.
Values loop(Builder& builder, Operands initial, FunctionRef<Value(Operands)> condition,
            FunctionRef<Values(Operands)> step);

// `for (uint32_t index = 0; index < count; ++index) body(index);` `count` is a 32-bit integer.
void for_each_index(Builder& builder, Value count, FunctionRef<void(Value)> body);

}  // namespace spvlower
