#pragma once

#include "ir/function.hpp"

namespace spvlower {

// Computes each block's edges, dominator and indexes, and the function's order, from the
// terminators. It does not touch phis, so after an edit call update_control_flow instead.
void analyze_control_flow(Function& function);

}  // namespace spvlower
