#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Leaves the function with at most one return, outside every construct, and returns its block (null
// if the function never returns). Early returns become breaks, and pass their state through new
// function variables, which promote_locals turns into phis.
Block* merge_returns(Module& module, Function& function);

}  // namespace spvlower
