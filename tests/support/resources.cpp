#include "support/resources.hpp"

namespace spvlower::test {
namespace {

uint32_t get_descriptor_count(const Binding& binding) {
  return binding.images.empty() ? get_count(binding.buffers) : get_count(binding.images);
}

Owned<VkDescriptorSetLayout> create_set_layout(const Device& device, const Dispatch& dispatch) {
  std::vector<VkDescriptorSetLayoutBinding> entries;
  entries.reserve(dispatch.bindings.size());
  for (const Binding& binding : dispatch.bindings) {
    entries.push_back({get_count(entries), binding.type, get_descriptor_count(binding),
                       VK_SHADER_STAGE_ALL, nullptr});
  }
  VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
  info.bindingCount = get_count(entries);
  info.pBindings = entries.data();
  return {device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info};
}

Owned<VkPipelineLayout> create_pipeline_layout(const Device& device,
                                               VkDescriptorSetLayout set_layout,
                                               const Dispatch& dispatch) {
  const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, get_count(dispatch.push_constants)};
  VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
  info.setLayoutCount = 1;
  info.pSetLayouts = &set_layout;
  info.pushConstantRangeCount = range.size == 0 ? 0 : 1;
  info.pPushConstantRanges = &range;
  return {device, vkCreatePipelineLayout, vkDestroyPipelineLayout, info};
}

Owned<VkDescriptorPool> create_descriptor_pool(const Device& device, const Dispatch& dispatch) {
  std::vector<VkDescriptorPoolSize> sizes;
  sizes.reserve(dispatch.bindings.size());
  for (const Binding& binding : dispatch.bindings) {
    sizes.push_back({binding.type, get_descriptor_count(binding)});
  }
  VkDescriptorPoolCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO};
  info.maxSets = 1;
  info.poolSizeCount = get_count(sizes);
  info.pPoolSizes = sizes.data();
  return {device, vkCreateDescriptorPool, vkDestroyDescriptorPool, info};
}

VkDescriptorSet create_descriptor_set(const Device& device, VkDescriptorPool pool,
                                      VkDescriptorSetLayout layout, const Dispatch& dispatch) {
  VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO};
  info.descriptorPool = pool;
  info.descriptorSetCount = 1;
  info.pSetLayouts = &layout;
  VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET};
  check_result(vkAllocateDescriptorSets(device.handle(), &info, &write.dstSet),
               "vkAllocateDescriptorSets");
  for (const Binding& binding : dispatch.bindings) {
    std::vector<VkDescriptorBufferInfo> buffers;
    buffers.reserve(binding.buffers.size());
    for (const Buffer* buffer : binding.buffers) {
      buffers.push_back({buffer->handle(), 0, VK_WHOLE_SIZE});
    }
    write.descriptorType = binding.type;
    write.descriptorCount = get_descriptor_count(binding);
    write.pImageInfo = binding.images.data();
    write.pBufferInfo = buffers.data();
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
    ++write.dstBinding;
  }
  return write.dstSet;
}

}  // namespace

VkShaderModuleCreateInfo make_module_info(std::span<const uint32_t> module) {
  return {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, module.size_bytes(),
          module.data()};
}

Resources::Resources(const Device& device, const Dispatch& dispatch)
    : device_(device),
      dispatch_(dispatch),
      set_layout_(create_set_layout(device, dispatch)),
      layout_(create_pipeline_layout(device, set_layout_.get(), dispatch)),
      pool_(create_descriptor_pool(device, dispatch)),
      set_(create_descriptor_set(device, pool_.get(), set_layout_.get(), dispatch)) {
  for (const auto& [id, value] : dispatch.specializations) {
    entries_.push_back({id, get_count(values_), value.size()});
    values_.insert(values_.end(), value.begin(), value.end());
  }
  specialization_ = {get_count(entries_), entries_.data(), values_.size(), values_.data()};
}

VkPipelineShaderStageCreateInfo Resources::add_stage(VkShaderStageFlagBits stage,
                                                     std::span<const uint32_t> module) {
  VkPipelineShaderStageCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO};
  info.stage = stage;
  info.module = modules_
                    .emplace_back(device_, vkCreateShaderModule, vkDestroyShaderModule,
                                  make_module_info(module))
                    .get();
  info.pName = dispatch_.entry_point.c_str();
  info.pSpecializationInfo = &specialization_;
  return info;
}

void Resources::bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                              VkPipeline pipeline) const {
  vkCmdBindPipeline(commands, point, pipeline);
  vkCmdBindDescriptorSets(commands, point, layout(), 0, 1, &set_, 0, nullptr);
  if (!dispatch_.push_constants.empty()) {
    vkCmdPushConstants(commands, layout(), VK_SHADER_STAGE_ALL, 0,
                       get_count(dispatch_.push_constants), dispatch_.push_constants.data());
  }
}

}  // namespace spvlower::test
