#include "support/compute.hpp"

namespace spvlower::test {

Owned<VkPipeline> make_compute_pipeline(const Device& device, Resources& resources,
                                        std::span<const uint32_t> module) {
  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage = resources.add_stage(VK_SHADER_STAGE_COMPUTE_BIT, module);
  info.layout = resources.layout();
  const auto create = [](VkDevice handle, auto... arguments) {
    return vkCreateComputePipelines(handle, VK_NULL_HANDLE, 1, arguments...);
  };
  return {device, create, vkDestroyPipeline, info};
}

void run_pipeline(const Device& device, const Resources& resources, VkPipeline pipeline,
                  const Dispatch& dispatch) {
  device.submit_commands([&](VkCommandBuffer commands) {
    resources.bind_pipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
  });
}

void run_compute(const Device& device, std::span<const uint32_t> module, const Dispatch& dispatch) {
  Resources resources(device, dispatch);
  run_pipeline(device, resources, make_compute_pipeline(device, resources, module).get(), dispatch);
}

}  // namespace spvlower::test
