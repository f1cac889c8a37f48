#pragma once

#include "rewrite/builder.hpp"
#include "rewrite/structured.hpp"

// Large emulation sequences are helper functions, built once and called from each use, so that the
// module stays small.
namespace spvlower {

using HelperBody = FunctionRef<Value(Builder& builder, Operands parameters)>;

// Calls the helper function, which `body` builds on first use. It must have no side effects: equal
// calls are merged, unused ones removed, and a call on constants is folded.
Value call_helper(Builder& builder, HelperKey key, Type* result, Operands arguments,
                  HelperBody body);

// The same for a helper function that accesses memory or communicates with other invocations.
Value call_effectful_helper(Builder& builder, HelperKey key, Type* result, Operands arguments,
                            HelperBody body);

// Emits the body inline the first `budget` times, where it adapts to the known bits of its
// arguments, and calls it after that.
Value inline_or_call(Builder& builder, HelperKey key, uint32_t budget, Type* result,
                     Operands arguments, HelperBody body);

// The helper function if it has been built, else null.
Function* find_helper(const Builder& builder, HelperKey key);

// Counts a use of the key, and returns the number of earlier ones.
uint32_t count_helper_use(Builder& builder, HelperKey key);

// The constant that `body` computes, or null if it computes something else. Leaves no code behind.
Value fold_to_constant(Context& context, Type* result, FunctionRef<Value(Builder&)> body,
                       Lowering lowering = nullptr, uint16_t float_environment = 0);

}  // namespace spvlower
