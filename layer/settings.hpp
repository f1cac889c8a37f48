#pragma once

#include <spvlower/spvlower.h>
#include <vulkan/vulkan_core.h>

#include <string>

#include "target/lowerings.hpp"

namespace spvlower::layer {

struct Settings {
  Lowerings force;
  Lowerings skip;
  uint32_t fp64 = SPVLOWER_FP64_EXACT;
  uint32_t fp16 = SPVLOWER_FP16_EXACT;
  uint32_t inline_budget_kib = 0;  // 0 for the library's default.
  bool log = false;
  std::string dump_directory;  // Empty if shaders are not dumped.
};

// Takes each setting from the environment, else from vk_layer_settings.txt, else from the
// VK_EXT_layer_settings structures in `info`. Throws VulkanError for an invalid value.
Settings read_settings(const VkInstanceCreateInfo& info);

// The names of the features in the set, as the `force` setting takes them.
std::string format_feature_names(Lowerings features);

}  // namespace spvlower::layer
