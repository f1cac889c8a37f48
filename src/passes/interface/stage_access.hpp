#pragma once

#include "passes/interface/stage_variable.hpp"
#include "rewrite/builder.hpp"

namespace spvlower {

// A pointer into a replaced stage variable, which exists only at compile time.
struct StagePointer {
  const StageVariable* variable;
  Values indices;
};

// Emits the equivalent of `instruction`, a load, a store or an interpolation whose operand
// `pointer_index` is `pointer`. A store writes only the components that it wrote before, and reads
// none. Returns the result, or Module::none() for a store.
Value emit_stage_access(Builder& builder, const Node& instruction, size_t pointer_index,
                        const StagePointer& pointer);

}  // namespace spvlower
