#pragma once

#include "ir/node.hpp"

namespace spvlower {

// Whether emulated doubles leave the sign bit clear in every component of a value that is not
// lowered yet, NaNs included. It sees through loops, so a sum of squares is known never to cancel.
bool has_clear_sign(const Node& value);

}  // namespace spvlower
