// Rounds the ranges of buffer descriptors up to whole words, however they are written.
#include "layer/hooks/descriptors.hpp"
#include "layer/array_length/hazards.hpp"
#include "layer/hooks/command_buffers.hpp"
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

bool is_storage_buffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

VkDeviceSize round_range(Device& device, VkDescriptorType type, VkDeviceSize range) {
  if (!device.pads(is_storage_buffer(type) ? kStorageBufferFeatures : kBufferFeatures))
    return range;
  const VkDeviceSize rounded = round_up_to_word(range);
  if (rounded != range && is_storage_buffer(type)) record_length_hazard(device, kUnalignedRange);
  return rounded;
}

// `find_targets` returns the tracked sets that a write updates.
template <class FindTargets>
const VkWriteDescriptorSet* round_writes(ScratchArena& scratch, Device& device,
                                         const VkWriteDescriptorSet* input, uint32_t write_count,
                                         const FindTargets& find_targets) {
  const std::span writes = scratch.copy(input, write_count);
  for (VkWriteDescriptorSet& write : writes) {
    if (!is_buffer_descriptor(write.descriptorType)) continue;
    const DescriptorSets& targets = find_targets(write);
    const std::span buffers = scratch.copy(write.pBufferInfo, write.descriptorCount);
    for (uint32_t index = 0; index < write.descriptorCount; ++index) {
      round_descriptor(device, buffers[index], write.descriptorType, targets, write.dstBinding,
                       write.dstArrayElement + index);
    }
    write.pBufferInfo = buffers.data();
  }
  return writes.data();
}

void update_sets(Device& device, VkDevice handle, uint32_t write_count,
                 const VkWriteDescriptorSet* input, uint32_t copy_count,
                 const VkCopyDescriptorSet* copies) {
  ScratchArena scratch;
  const auto* writes = round_writes(scratch, device, input, write_count, [&](const auto& write) {
    return DescriptorSets{device.tracked.sets.find(write.dstSet)};
  });
  for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count)) {
    const auto source = device.tracked.sets.find(copy.srcSet);
    const auto destination = device.tracked.sets.find(copy.dstSet);
    if (source != nullptr && destination != nullptr) destination->copy_ranges(*source, copy);
  }
  device.next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

void push_set(Device& device, VkCommandBuffer commands, VkPipelineBindPoint bind_point,
              VkPipelineLayout layout, uint32_t set, uint32_t write_count,
              const VkWriteDescriptorSet* input) {
  ScratchArena scratch;
  const DescriptorSets targets =
      bind_push_sets(device, commands, get_shader_stages(bind_point), layout, set);
  device.next.CmdPushDescriptorSet(
      commands, bind_point, layout, set, write_count,
      round_writes(scratch, device, input, write_count,
                   [&](const auto&) -> const DescriptorSets& { return targets; }));
}

void push_set2(Device& device, VkCommandBuffer commands,
               const newer::PushDescriptorSetInfo* input) {
  ScratchArena scratch;
  newer::PushDescriptorSetInfo info = *input;
  const DescriptorSets targets =
      bind_push_sets(device, commands, info.stageFlags, info.layout, info.set);
  info.pDescriptorWrites =
      round_writes(scratch, device, info.pDescriptorWrites, info.descriptorWriteCount,
                   [&](const auto&) -> const DescriptorSets& { return targets; });
  device.next.CmdPushDescriptorSet2(commands, &info);
}

void get_descriptor(Device& device, VkDevice handle, const VkDescriptorGetInfoEXT* input,
                    size_t size, void* descriptor) {
  VkDescriptorGetInfoEXT info = *input;
  VkDescriptorAddressInfoEXT buffer;
  // pUniformBuffer and pStorageBuffer are members of one union.
  if (is_buffer_descriptor(info.type) && info.data.pStorageBuffer != nullptr) {
    buffer = *info.data.pStorageBuffer;
    buffer.range = round_range(device, info.type, buffer.range);
    info.data.pStorageBuffer = &buffer;
  }
  device.next.GetDescriptorEXT(handle, &info, size, descriptor);
}

VkResult write_heap_descriptors(Device& device, VkDevice handle, uint32_t resource_count,
                                const newer::ResourceDescriptorInfo* input,
                                const newer::HostAddressRange* descriptors) {
  ScratchArena scratch;
  const std::span resources = scratch.copy(input, resource_count);
  for (newer::ResourceDescriptorInfo& resource : resources) {
    if (!is_buffer_descriptor(resource.type) || resource.pAddressRange == nullptr) continue;
    newer::DeviceAddressRange& range = scratch.copy(*resource.pAddressRange);
    range.size = round_range(device, resource.type, range.size);
    resource.pAddressRange = &range;
  }
  return device.next.WriteResourceDescriptorsEXT(handle, resource_count, resources.data(),
                                                 descriptors);
}

}  // namespace

void round_descriptor(Device& device, VkDescriptorBufferInfo& buffer, VkDescriptorType type,
                      const DescriptorSets& targets, uint32_t binding, uint32_t array_element) {
  if (buffer.range == VK_WHOLE_SIZE) {
    const auto size = device.unpadded_buffer_sizes.find(buffer.buffer);
    if (size != nullptr) buffer.range = *size - buffer.offset;
  }
  for (const auto& target : targets) {
    if (target != nullptr) target->write_range(binding, array_element, buffer.range);
  }
  buffer.range = round_range(device, type, buffer.range);
}

Hooks get_descriptor_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(UpdateDescriptorSets, update_sets),
      SPVLOWER_DEVICE_HOOK(CmdPushDescriptorSet, push_set),
      SPVLOWER_DEVICE_HOOK(CmdPushDescriptorSet2, push_set2),
      SPVLOWER_DEVICE_HOOK(GetDescriptorEXT, get_descriptor),
      SPVLOWER_DEVICE_HOOK(WriteResourceDescriptorsEXT, write_heap_descriptors),
  };
  return hooks;
}

}  // namespace spvlower::layer
