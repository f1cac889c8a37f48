#pragma once

#include "target/vulkan_requirements.hpp"

namespace spvlower {

// Something that the device lacks and that no lowering replaces.
struct MissingSupport {
  std::string requirement;  // By its Vulkan name; empty if a pass rejected the module.
  std::string cause;
  SourceLocation source_location;
};

std::vector<MissingSupport> find_missing_support(const Module& module, const Device& device,
                                                 std::span<const VulkanRequirement> requirements);

// One line that lists all of them.
std::string describe_missing_support(std::span<const MissingSupport> missing);

}  // namespace spvlower
