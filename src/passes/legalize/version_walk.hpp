#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Visits each node that the writer would reach once, including the types and constants that no
// list holds. `visit` may change the node; the operands that it leaves are visited later.
void for_each_reachable_node(const Module& module, FunctionRef<void(Node&)> visit);

void erase_annotations(Node& node, FunctionRef<bool(const Annotation&)> is_erased);

}  // namespace spvlower
