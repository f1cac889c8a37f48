#pragma once

#include "ir/module.hpp"

// Initializers of stage variables. They stay constants, because a store in their place would race
// with the other invocations that share a tessellation control output.
namespace spvlower {

Value extract_constant_element(Module& module, Value composite, uint32_t index);

// An OpConstantComposite, or an OpSpecConstantComposite if an element can be specialized.
Value make_composite_constant(Module& module, Type* type, Operands elements);

// `constant` as the `type` that StageTypes maps its type to.
Value widen_stage_constant(Module& module, Value constant, Type* type);

}  // namespace spvlower
