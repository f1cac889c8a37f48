#pragma once

#include "rewrite/builder.hpp"

namespace spvlower {

// The simplifications that rearrange elements or change types, which the component-wise rule table
// cannot express. Null if none applies.
Value simplify_composite(Builder& builder, const Node& node);

// Rejects a composite that cannot be split: its length is unknown, or it has too many scalars.
void require_splittable(const Builder& builder, const Type* type);

}  // namespace spvlower
