#pragma once

#include <string>

#include "ir/module.hpp"

namespace spvlower {

// The module's globals and functions as text, with types and constants written in place.
std::string print_module(const Module& module);

// Such as "u64", "f32x3" or "ptr<storage, [4]u32>".
std::string print_type(const Type* type);

}  // namespace spvlower
