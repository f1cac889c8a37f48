#pragma once

#include "layer/state.hpp"

namespace spvlower::layer {

inline bool is_buffer_descriptor(VkDescriptorType type) {
  return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
         type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

// Records the original range of `buffer` in `targets`, then rounds it up to a word.
void round_descriptor(Device& device, VkDescriptorBufferInfo& buffer, VkDescriptorType type,
                      const DescriptorSets& targets, uint32_t binding, uint32_t array_element);

}  // namespace spvlower::layer
