#pragma once

#include "ir/module.hpp"
#include "target/options.hpp"

namespace spvlower {

// Replaces bfloat16 and the 8-bit floats, where `options` lower them, by unsigned integers of the
// same width, and expands their conversions. It precedes the lowering plan, which then treats those
// integers like any others. Returns the lowerings to add to the plan, so that the output needs no
// integer capability that the input did not.
Lowerings lower_minifloats(Module& module, const LoweringOptions& options);

}  // namespace spvlower
