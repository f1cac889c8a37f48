#pragma once

#include "emulate/values.hpp"

namespace spvlower {

// An atomic instruction on a 16- or 32-bit float that lies within a word.
struct FloatAtomic {
  Op op;
  Type* type;
  Value word_pointer;
  Int shift;  // The float's lowest bit.
  Value scope;
  Value semantics;
  Value operand;  // Null for OpAtomicLoad.
};

// Emits the operation with integer atomics on the word, and returns the old float. Invocations for
// which `is_helper_invocation` is true skip the compare-exchange loop: their atomics have no effect
// and return undefined values, so it might not terminate.
Value emit_float_atomic(Builder& builder, const FloatAtomic& atomic, Bool is_helper_invocation);

}  // namespace spvlower
