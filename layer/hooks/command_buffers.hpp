#pragma once

#include "layer/state.hpp"

namespace spvlower::layer {

// The stages of `bind_point`; 0 for a bind point that has no pipeline variants.
VkShaderStageFlags get_shader_stages(VkPipelineBindPoint bind_point);

// Makes push descriptors the bound set number `set` for `stages`, and returns their state.
DescriptorSets bind_push_sets(Device& device, VkCommandBuffer commands, VkShaderStageFlags stages,
                              VkPipelineLayout layout, uint32_t set);

}  // namespace spvlower::layer
