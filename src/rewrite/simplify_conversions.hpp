#pragma once

#include "rewrite/builder.hpp"

namespace spvlower {

// Folds and cancels the conversions that change a type, which the component-wise rule table cannot
// express. Null if no simplification applies.
Value simplify_conversion(Builder& builder, const Node& node);

}  // namespace spvlower
