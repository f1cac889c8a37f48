#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Reads `words`, which start with a SPIR-V header, into an empty `module` and verifies it. The
// module's strings point into `words`.
void read_module(std::span<const uint32_t> words, Module& module);

}  // namespace spvlower
