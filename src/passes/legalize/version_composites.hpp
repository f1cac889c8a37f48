#pragma once

#include "ir/module.hpp"

namespace spvlower {

// SPIR-V 1.4 added OpCopyLogical, and OpSelect of a composite by a scalar condition.
inline bool needs_spirv_1_4_composites(const Node& instruction) {
  return instruction.op == Op::CopyLogical ||
         (instruction.op == Op::Select && instruction.type->is_composite() &&
          !instruction.operand(0)->type->is_vector());
}

// Rewrites each such instruction in `block` by element. Returns whether it split an aggregate,
// which may leave the operands unused.
bool split_composite_instructions(Module& module, Block& block);

}  // namespace spvlower
