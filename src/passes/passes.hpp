#pragma once

#include "rewrite/context.hpp"

namespace spvlower {

#define PASS(function, ...) bool function(Context& context);
#include "passes/passes.def"
#undef PASS

// Removes phis that only pass one value around loops, then every unused value.
bool eliminate_dead_code(Context& context);

}  // namespace spvlower
