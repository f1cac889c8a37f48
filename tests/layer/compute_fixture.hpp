#pragma once

#include <array>

#include "fixtures.hpp"

namespace spvlower::test {

// The layout of the test shaders: output at binding 0, input at 1, texels at 2, two inputs at 3.
class ComputeFixture {
 public:
  using Output = std::array<uint64_t, 4>;

  explicit ComputeFixture(TestDevice& device, VkDescriptorSetLayoutCreateFlags flags = 0,
                          uint32_t push_constant_size = 0);

  VkDescriptorSetLayout set_layout() const { return set_layout_; }
  VkPipelineLayout layout() const { return layout_; }
  VkDescriptorBufferInfo output() const { return {output_.handle(), 0, sizeof(Output)}; }

  VkComputePipelineCreateInfo make_pipeline_info(
      VkShaderModule module, const VkSpecializationInfo* specialization = nullptr) const;
  VkPipeline create_pipeline(const VkComputePipelineCreateInfo& info);
  void bind_set(VkCommandBuffer commands, VkDescriptorSet set) const;

  // Runs one workgroup. `record` binds the shader and the descriptors.
  Output dispatch_workgroup(const RecordCommands& record);
  // The same for a shader that has no input, so that `record` binds the shader alone.
  Output run_shader(const RecordCommands& record);
  Output run_shader(VkPipeline pipeline);
  Output run_shader(const Words& code) {
    return run_shader(create_pipeline(make_pipeline_info(device_.create_module(code))));
  }

 private:
  TestDevice& device_;
  const Buffer& output_;
  VkDescriptorSetLayout set_layout_;
  VkPipelineLayout layout_;
};

VkWriteDescriptorSet make_storage_write(VkDescriptorSet set, uint32_t binding,
                                        const VkDescriptorBufferInfo& buffer);

// The values of the specialization constants in shaders/constants.comp.
struct Constants {
  uint64_t wide = 0x123456789abcdef1;
  double real = 0.1;
  uint32_t word = 7;
  int16_t narrow = -300;

  // Points into this object.
  VkSpecializationInfo make_specialization_info() const;
  ComputeFixture::Output get_expected_output() const;
};

}  // namespace spvlower::test
