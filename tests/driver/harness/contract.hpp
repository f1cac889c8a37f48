#pragma once

#include "driver/harness/lowering.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {

// Lowers a module, and throws unless the output is valid, lacks the lowered features, needs no new
// capability, and keeps the input's version and interface.
Words lower_and_check(const Words& module, const Request& request, const Flags& validator = {});

}  // namespace spvlower::test
