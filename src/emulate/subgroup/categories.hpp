#pragma once

#include "ir/module.hpp"
#include "ir/op_table.hpp"
#include "target/lowering_plan.hpp"

// Which core subgroup instructions the target has.
namespace spvlower {

struct SubgroupCategory {
  Lowerings lowering;
  Capability capability;
  const char* vulkan_name;
};

// Null unless the instruction is a core subgroup operation. Partitioned operations have no
// category.
const SubgroupCategory* find_subgroup_category(const Node& instruction);

// Whether the output may contain the instruction, whatever the width of its type. A category that
// the module does not declare is usable only if the device is known to have it.
bool is_native_subgroup_instruction(const Module& module, const LoweringPlan& plan,
                                    const Node& instruction);

// The types that group operations accept only with shaderSubgroupExtendedTypes.
inline constexpr TypeFlags kExtendedTypes = kHasNarrow | kHasInt64;

}  // namespace spvlower
