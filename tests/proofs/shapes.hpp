#pragma once

#include <vector>

#include "ir/op_table.hpp"

namespace spvlower::proofs {

// The widths of a component-wise operation's result and operands.
struct Shape {
  Op op;
  unsigned result;
  std::vector<unsigned> operands;
};

// Every component-wise operation but Ldexp, at every width. Counts are words.
std::vector<Shape> enumerate_shapes();

}  // namespace spvlower::proofs
