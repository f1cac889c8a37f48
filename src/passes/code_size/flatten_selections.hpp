#pragma once

#include "rewrite/context.hpp"

namespace spvlower {

// Lengthens the function's basic blocks. Each selection whose header satisfies `is_eligible`, and
// whose arms are short computations on lowered 64-bit values, becomes OpSelect (if-conversion).
// Blocks that then always follow each other are merged.
void flatten_selections(Context& context, Function& function,
                        FunctionRef<bool(const Block&)> is_eligible);

}  // namespace spvlower
