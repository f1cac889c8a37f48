#pragma once

#include "formats/spirv/encoder.hpp"

namespace spvlower {

// Encodes `module` into an empty `out`. Ids are renumbered, and unused types and constants are
// omitted.
void write_module(const Module& module, Words& out);

}  // namespace spvlower
