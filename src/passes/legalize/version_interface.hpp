#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Adds each unlisted variable to the entry points that use it, and removes duplicates
// and the variables that Module::version does not allow in the list.
void update_interface_lists(Module& module);

}  // namespace spvlower
