// Pipeline layouts: rounds their push constant ranges, and tracks their set layouts.
#include <optional>

#include "layer/hooks/hook.hpp"
#include "layer/hooks/push_constants.hpp"

namespace spvlower::layer {
namespace {

VkResult create_layout(Device& device, VkDevice handle, const VkPipelineLayoutCreateInfo* input,
                       const VkAllocationCallbacks* allocator, VkPipelineLayout* layout) {
  ScratchArena scratch;
  VkPipelineLayoutCreateInfo info = *input;
  info.pPushConstantRanges = round_push_constant_ranges(scratch, device, info.pPushConstantRanges,
                                                        info.pushConstantRangeCount);
  auto state = std::make_shared<PipelineLayout>();
  for (VkDescriptorSetLayout set_layout : std::span(info.pSetLayouts, info.setLayoutCount)) {
    state->set_layouts.push_back(device.tracked.set_layouts.find(set_layout));
  }
  const VkResult result = device.next.CreatePipelineLayout(handle, &info, allocator, layout);
  if (result == VK_SUCCESS) device.tracked.pipeline_layouts.assign(*layout, std::move(state));
  return result;
}

void destroy_layout(Device& device, VkDevice handle, VkPipelineLayout layout,
                    const VkAllocationCallbacks* allocator) {
  const auto state = device.tracked.pipeline_layouts.erase(layout);
  if (state == nullptr) return device.next.DestroyPipelineLayout(handle, layout, allocator);
  const auto callbacks = allocator != nullptr ? std::optional(*allocator) : std::nullopt;
  state->destroy_handle = [=, destroy = device.next.DestroyPipelineLayout] {
    destroy(handle, layout, callbacks ? &*callbacks : nullptr);
  };
}

}  // namespace

Hooks get_pipeline_layout_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreatePipelineLayout, create_layout),
      SPVLOWER_DEVICE_HOOK(DestroyPipelineLayout, destroy_layout),
  };
  return hooks;
}

}  // namespace spvlower::layer
