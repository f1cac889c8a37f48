#pragma once

#include "emulate/integer/u64.hpp"

namespace spvlower {

// Dead-code elimination removes the unused member.
struct Division {
  U64 quotient;
  U64 remainder;
};

// Unsigned. A constant divisor becomes a multiplication, and 32-bit operands a 32-bit division.
Division divide(U64 dividend, U64 divisor);

// OpSDiv, OpSRem or OpSMod, through the magnitudes: Vulkan leaves the last two undefined for
// negative operands, but shaders rely on them.
U64 divide_signed(Op op, U64 dividend, U64 divisor);
Int divide_signed(Op op, Int dividend, Int divisor);

}  // namespace spvlower
