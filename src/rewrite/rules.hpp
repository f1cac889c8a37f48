#pragma once

#include "rewrite/builder.hpp"

namespace spvlower {

// Emits the result of the first rule in algebra.rules that matches a component-wise instruction;
// null if none does.
Value apply_rules(Builder& builder, const Node& root);

}  // namespace spvlower
