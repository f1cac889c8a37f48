#pragma once

#include "ir/module.hpp"

namespace spvlower {

// An instruction of Module::globals that cannot stand in the declarations section.
struct TrailingGlobal {
  const Node* instruction;
  size_t preceding_function_count;
};

// A non-semantic instruction follows the functions that it refers to, and the graphs of
// SPV_ARM_graph follow all functions. The result keeps the order of Module::globals.
std::vector<TrailingGlobal> find_trailing_globals(const Module& module);

// Whether the global `user` may be written before its `operand`.
bool is_forward_reference(const Node& user, const Node& operand);

}  // namespace spvlower
