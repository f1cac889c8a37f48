#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Call after forward references are resolved. Analyzes the control flow, orders each phi's operands
// by predecessor, and empties unreachable blocks.
void finish_functions(Module& module, bool has_opaque_types);

}  // namespace spvlower
