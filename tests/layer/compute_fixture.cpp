#include "compute_fixture.hpp"

#include <algorithm>
#include <bit>

namespace spvlower::test {

ComputeFixture::ComputeFixture(TestDevice& device, VkDescriptorSetLayoutCreateFlags flags,
                               uint32_t push_constant_size)
    : device_(device), output_(device.create_buffer(get_bytes(Output{}))) {
  const VkDescriptorSetLayoutBinding bindings[] = {
      {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
      {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
      {2, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1, VK_SHADER_STAGE_ALL},
      {3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2, VK_SHADER_STAGE_ALL}};
  set_layout_ = device.create_object(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                     {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                      flags, get_count(bindings), bindings});
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_constant_size};
  layout_ = device.create_object(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                 {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                  &set_layout_, push_constant_size > 0 ? 1U : 0U, &range});
}

VkComputePipelineCreateInfo ComputeFixture::make_pipeline_info(
    VkShaderModule module, const VkSpecializationInfo* specialization) const {
  return {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
          .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                    VK_SHADER_STAGE_COMPUTE_BIT, module, "main", specialization},
          .layout = layout_};
}

VkPipeline ComputeFixture::create_pipeline(const VkComputePipelineCreateInfo& info) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  check_result(
      vkCreateComputePipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
      "vkCreateComputePipelines");
  return device_.adopt_object(pipeline, vkDestroyPipeline);
}

void ComputeFixture::bind_set(VkCommandBuffer commands, VkDescriptorSet set) const {
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set, 0,
                          nullptr);
}

ComputeFixture::Output ComputeFixture::dispatch_workgroup(const RecordCommands& record) {
  std::ranges::fill(output_.bytes(), std::byte{0});
  device_.submit_commands([&](VkCommandBuffer commands) {
    record(commands);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  return reinterpret<Output>(output_.bytes()).front();
}

ComputeFixture::Output ComputeFixture::run_shader(const RecordCommands& record) {
  const VkDescriptorBufferInfo buffer = output();
  const VkWriteDescriptorSet write =
      make_storage_write(device_.allocate_set(set_layout_), 0, buffer);
  vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  return dispatch_workgroup([&](VkCommandBuffer commands) {
    record(commands);
    bind_set(commands, write.dstSet);
  });
}

ComputeFixture::Output ComputeFixture::run_shader(VkPipeline pipeline) {
  return run_shader([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  });
}

VkWriteDescriptorSet make_storage_write(VkDescriptorSet set, uint32_t binding,
                                        const VkDescriptorBufferInfo& buffer) {
  return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          .dstSet = set,
          .dstBinding = binding,
          .descriptorCount = 1,
          .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          .pBufferInfo = &buffer};
}

VkSpecializationInfo Constants::make_specialization_info() const {
  static constexpr VkSpecializationMapEntry kEntries[] = {
      {0, offsetof(Constants, wide), sizeof wide},  {1, offsetof(Constants, real), sizeof real},
      {2, offsetof(Constants, word), sizeof word},  {3, offsetof(Constants, narrow), sizeof narrow},
      {99, offsetof(Constants, word), sizeof word},  // The shader has no such constant.
  };
  return {std::size(kEntries), kEntries, sizeof(Constants), this};
}

ComputeFixture::Output Constants::get_expected_output() const {
  return {wide * wide, std::bit_cast<uint64_t>(real * 3), word,
          static_cast<uint64_t>(int64_t{narrow})};
}

}  // namespace spvlower::test
