#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Adds a Private bool that is true in helper invocations, and returns it; null if the module has no
// fragment entry point. Unlike the built-in, a function that other stages call may read it.
Value add_helper_invocation_flag(Module& module);

}  // namespace spvlower
