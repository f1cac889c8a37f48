#pragma once

#include "rewrite/builder.hpp"

namespace spvlower {

// How to lower an instruction that has an operand or result of a lowered type, where its signature
// in ir/ops.def does not say.
struct InstructionRule {
  static constexpr uint8_t kNoIndexes = 0xff;

  // Null if converting the indexes is enough, or if the signature selects the lowering.
  Lowering lower = nullptr;
  // Integer operands from this position on are indexes or counts, and become 32-bit first.
  uint8_t first_index = kNoIndexes;
};

InstructionRule get_instruction_rule(const Node& instruction);

}  // namespace spvlower
