#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Whether loading and storing halves through OpFConvert, which may flush a subnormal or quiet a
// NaN, could change a result: the module has float controls that preserve halves, or the bits of a
// half reach a store or a bitcast other than directly from a load.
bool needs_exact_half_storage(const Module& module);

// Such a type has no equivalent with integers in place of the halves.
bool contains_half_matrix(const Type* type);

}  // namespace spvlower
