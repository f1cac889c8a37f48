#pragma once

#include <string>
#include <vector>

#include "ir/diagnostics.hpp"
#include "target/device.hpp"

namespace spvlower {

// Something that a device must have to be given a module.
struct VulkanRequirement {
  std::vector<std::string> names;  // Any one of these Vulkan names satisfies it.
  std::string subject;             // What needs it, such as "capability ClipDistance".
  const Node* user = nullptr;      // The first instruction that needs it, if known.
  uint64_t minimum_value = 0;      // Of a limit or an enumerated property; else 0.

  bool is_met_by(const Device& device) const;
};

// Everything that the module needs: its version first, then capabilities and extensions, and the
// rules of the Vulkan environment that have no capability. Only the instructions of requirements
// that `device` does not meet are located. `device` may be null.
std::vector<VulkanRequirement> collect_vulkan_requirements(const Module& module,
                                                           const Device* device);

// The parts of it, which each append to the list.
void collect_instruction_requirements(const Module& module, std::vector<VulkanRequirement>& list);
void collect_entry_point_requirements(const Module& module, const Device* device,
                                      std::vector<VulkanRequirement>& list);
void collect_layout_requirements(const Module& module, std::vector<VulkanRequirement>& list);

// Visits each variable, and the first use of each address type, whose layout needs relaxations.
void for_each_nonstandard_layout(const Module& module,
                                 FunctionRef<void(Lowerings, const Node&)> visit);

bool needs_subgroup_extended_types(const Node& node);

// Whether the instruction writes to a buffer or an image.
bool writes_resource(const Node& instruction);

// The feature that lets this stage write to buffers and images; empty if it needs none.
std::string_view get_store_feature(ExecutionModel model);

// Unrestricted devices also support what the registry does not list.
bool supports_capability(const Device& device, Capability capability);
bool supports_extension(const Device& device, std::string_view extension);

// Such as "shaderClipDistance" or "maxComputeSharedMemorySize >= 20000 (the target has 16384)".
std::string describe_requirement(const VulkanRequirement& requirement, const Device* device);

}  // namespace spvlower
