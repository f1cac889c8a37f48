#pragma once

#include "formats/wgsl/stage_interface.hpp"
#include "formats/wgsl/value_plan.hpp"

namespace spvlower::wgsl {

// Appends the function's declaration to `out`. `entry_point` is its OpEntryPoint, or null.
void write_function(ModuleState& state, ValuePlan& plan, const Function& function,
                    const Node* entry_point, std::string& out);

}  // namespace spvlower::wgsl
