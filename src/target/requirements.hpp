#pragma once

#include <string_view>
#include <vector>

#include "ir/module.hpp"
#include "target/lowering_plan.hpp"

namespace spvlower {

// What a module has to declare.
struct Requirements {
  std::vector<Capability> capabilities;
  std::vector<std::string_view> extensions;
};

// Of a lowered module: its declarations, without those that only lowered types and operations
// needed, and with those that their replacements need.
Requirements compute_requirements(const Module& module, const LoweringPlan& plan);

// Throws kCannotLower, naming the instruction, if the module uses a lowered type in a way that
// needs a removed capability.
void verify_types_are_lowered(const Module& module, const LoweringPlan& plan);

}  // namespace spvlower
