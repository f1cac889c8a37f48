#pragma once

#include <array>
#include <cstddef>
#include <list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "support/buffer.hpp"
#include "support/device.hpp"

namespace spvlower::test {

struct Binding {
  std::vector<const Buffer*> buffers{};  // One for each element of a descriptor array.
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  std::vector<VkDescriptorImageInfo> images{};  // Used instead of `buffers` unless empty.
};

struct Dispatch {
  std::vector<Binding> bindings{};  // Of set 0, numbered from 0.
  std::array<uint32_t, 3> groups = {1, 1, 1};
  std::vector<std::byte> push_constants{};
  std::map<uint32_t, std::vector<std::byte>> specializations{};  // By SpecId.
  std::string entry_point = "main";
};

VkShaderModuleCreateInfo make_module_info(std::span<const uint32_t> module);

// The Vulkan objects that a pipeline requires for one Dispatch, which must outlive them.
class Resources {
 public:
  Resources(const Device& device, const Dispatch& dispatch);

  VkPipelineLayout layout() const { return layout_.get(); }
  VkPipelineShaderStageCreateInfo add_stage(VkShaderStageFlagBits stage,
                                            std::span<const uint32_t> module);
  void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                     VkPipeline pipeline) const;

 private:
  const Device& device_;
  const Dispatch& dispatch_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_;
  std::list<Owned<VkShaderModule>> modules_;
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<std::byte> values_;
  VkSpecializationInfo specialization_{};
};

}  // namespace spvlower::test
