#pragma once

#include "emulate/values.hpp"

// Infinities, NaNs and signed zeros for operations on halves, without a float control for 32 bits,
// which the device may lack. Integer instructions compute the special cases, and an OpSelect
// discards the poison that the float instruction gives for them. Operands are the floats that
// represent the halves.
namespace spvlower {

// Emits an operation for finite operands.
using FiniteOperation = FunctionRef<Value(Op, Operands)>;

// The unrounded result of a component-wise `op`, or null if `op` has no special cases of its own.
Value compute_with_special_values(Builder& builder, Op op, Operands operands,
                                  FiniteOperation compute_finite);

// Any operation of Signature::kFloatCompare.
Bool compare_with_special_values(Builder& builder, Op op, Operands operands);

}  // namespace spvlower
