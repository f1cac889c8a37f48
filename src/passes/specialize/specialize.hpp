#pragma once

#include "passes/specialize/spec_value.hpp"
#include "rewrite/context.hpp"

namespace spvlower {

struct Specialization {
  std::span<const SpecValue> values;
  bool use_defaults = false;    // Constants that are not in `values` take their default values.
  bool ignore_unknown = false;  // An id in `values` that the module lacks is not an error.
};

// Replaces specialization constants by their values, and folds the expressions that become
// constant. Returns whether it changed the module.
bool specialize(Context& context, const Specialization& specialization);

}  // namespace spvlower
