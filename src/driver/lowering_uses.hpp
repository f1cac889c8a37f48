#pragma once

#include <string>
#include <vector>

#include "ir/diagnostics.hpp"
#include "target/lowering_plan.hpp"

namespace spvlower {

// An instruction that a lowering applies to.
struct LoweringUse {
  const char* lowering_name;
  std::string instruction;
  SourceLocation source_location;
};

// Equal uses at one source location are listed once.
std::vector<LoweringUse> find_lowering_uses(const Module& module, const LoweringPlan& plan);

}  // namespace spvlower
