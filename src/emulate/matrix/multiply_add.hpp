#pragma once

#include "emulate/matrix/fragment.hpp"

namespace spvlower {

struct MultiplyAdd {
  Fragment a, b, c;
  uint32_t operand_mask = 0;  // Cooperative Matrix Operands.
};

// Writes a * b + c to `result`. The components are all integers or all floats.
void emit_multiply_add(const Team& team, const MultiplyAdd& operation, const Fragment& result);

}  // namespace spvlower
