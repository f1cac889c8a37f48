#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Rejects a core subgroup instruction whose operands the emulation could not read.
void check_subgroup_types(const Module& module, const Node& node);

}  // namespace spvlower
