// Vulkan requires push constant sizes that are multiples of 4, but drivers with narrow storage
// accept the size of a struct that ends inside a word.
#include "layer/hooks/push_constants.hpp"

#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

uint32_t round_push_size(const Device& device, uint32_t size) {
  return device.pads(kPushConstantFeatures) ? round_up_to_word(size) : size;
}

const void* pad_values(ScratchArena& scratch, const Device& device, const void* values,
                       uint32_t size) {
  if (round_push_size(device, size) == size) return values;
  return std::memcpy(scratch.allocate<std::byte>(round_push_size(device, size)).data(), values,
                     size);
}

void push_constants(Device& device, VkCommandBuffer commands, VkPipelineLayout layout,
                    VkShaderStageFlags stages, uint32_t offset, uint32_t size, const void* values) {
  ScratchArena scratch;
  device.next.CmdPushConstants(commands, layout, stages, offset, round_push_size(device, size),
                               pad_values(scratch, device, values, size));
}

void push_constants2(Device& device, VkCommandBuffer commands,
                     const newer::PushConstantsInfo* input) {
  ScratchArena scratch;
  newer::PushConstantsInfo info = *input;
  info.pValues = pad_values(scratch, device, info.pValues, info.size);
  info.size = round_push_size(device, info.size);
  device.next.CmdPushConstants2(commands, &info);
}

}  // namespace

const VkPushConstantRange* round_push_constant_ranges(ScratchArena& scratch, const Device& device,
                                                      const VkPushConstantRange* ranges,
                                                      uint32_t count) {
  const std::span rounded = scratch.copy(ranges, count);
  for (VkPushConstantRange& range : rounded) range.size = round_push_size(device, range.size);
  return rounded.data();
}

Hooks get_push_constant_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CmdPushConstants, push_constants),
      SPVLOWER_DEVICE_HOOK(CmdPushConstants2, push_constants2),
  };
  return hooks;
}

}  // namespace spvlower::layer
