#pragma once

#include "ir/function.hpp"

namespace spvlower {

// Sets `possible_ones` and `sign_copies` of an integer instruction or phi from those of its
// operands.
void compute_known_bits(Node& node);

// The same for a phi in a loop's header. It uses the known bits that an earlier pass computed for
// the back-edge value, and the bound of an induction variable.
void compute_loop_known_bits(Node& phi);

// A lower bound of an unsigned integer.
uint64_t least_value(const Node* value);

}  // namespace spvlower
