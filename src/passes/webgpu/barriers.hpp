#pragma once

#include <algorithm>

#include "ir/function.hpp"

namespace spvlower {

inline bool is_control_barrier(const Node& instruction) {
  return instruction.op == Op::ControlBarrier;
}

inline bool has_barrier(const Block* block) {
  return std::ranges::contains(block->body, Op::ControlBarrier, &Node::op);
}

}  // namespace spvlower
