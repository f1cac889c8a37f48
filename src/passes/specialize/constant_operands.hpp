#pragma once

#include <string_view>

#include "ir/node.hpp"

namespace spvlower {

// The name of operand `index`, such as "ConstOffset", if it must be a constant instruction for the
// module to be valid, or to run without a further device feature. Empty if any value is allowed.
std::string_view find_constant_operand_name(const Node& instruction, size_t index);

}  // namespace spvlower
