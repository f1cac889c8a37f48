#pragma once

#include "passes/code_size/bytecode.hpp"
#include "rewrite/builder.hpp"

namespace spvlower {

// Emits a loop that executes the bytecode, with one copy of each of its operations, and replaces
// the outputs by their final registers. Every invocation takes the same path through the loop.
void emit_interpreter(Builder& builder, const Bytecode& bytecode);

}  // namespace spvlower
