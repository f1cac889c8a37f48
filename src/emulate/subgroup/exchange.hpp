#pragma once

#include "emulate/subgroup/group_instruction.hpp"

// Subgroup operations that move or compare 8-, 16- and 64-bit values, in terms of 32-bit ones.
namespace spvlower {

// A broadcast, shuffle, rotation or swizzle.
Value emulate_group_move(Builder& builder, const GroupInstruction& instruction);

Value emulate_all_equal(Builder& builder, const GroupInstruction& instruction);
Value emulate_partition(Builder& builder, const GroupInstruction& instruction);

}  // namespace spvlower
