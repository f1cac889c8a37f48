#pragma once

#include <string>
#include <vector>

#include "spvlower/spvlower.h"
#include "target/lowering_plan.hpp"
#include "target/vulkan_requirements.hpp"

// What the application must do differently for a lowered module.
namespace spvlower {

using SizeMultiple = spvlower_size_multiple;
using VertexFormat = spvlower_vertex_format;

struct HostRequirements {
  std::vector<std::string> names_to_enable;
  std::vector<SizeMultiple> size_multiples;
  std::vector<VertexFormat> vertex_formats;
  uint32_t subgroup_size = 0;  // 0 if it is the device's.
  bool uses_atomic_locks = false;
};

// These two take the module before it is lowered.
std::vector<SizeMultiple> collect_size_multiples(const Module& module, const LoweringPlan& plan);
std::vector<VertexFormat> collect_vertex_formats(const Module& module, const LoweringPlan& plan);

bool has_binding(const Module& module, DescriptorBinding binding);

// The features and extensions to enable: for each requirement, the first alternative that the
// device has. `device` may be null.
std::vector<std::string> select_names_to_enable(std::span<const VulkanRequirement> requirements,
                                                const Device* device);

}  // namespace spvlower
