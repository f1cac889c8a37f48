// Rounds the ranges of buffer descriptors that are written through update templates.
#include "layer/hooks/command_buffers.hpp"
#include "layer/hooks/descriptors.hpp"
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

size_t get_template_data_size(const VkDescriptorUpdateTemplateEntry& entry) {
  if (is_buffer_descriptor(entry.descriptorType)) return sizeof(VkDescriptorBufferInfo);
  switch (entry.descriptorType) {
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: return entry.descriptorCount;
    case VK_DESCRIPTOR_TYPE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
    case VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM:
    case VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM: return sizeof(VkDescriptorImageInfo);
    default: return sizeof(VkBufferView);  // Or any other handle.
  }
}

// The application's data may have unreadable gaps, so it cannot be copied as one block. The driver
// gets a densely packed template, and each update gathers the descriptors.
std::vector<UpdateTemplate::Descriptor> pack_entries(
    std::span<VkDescriptorUpdateTemplateEntry> entries) {
  constexpr size_t kAlignment = alignof(VkDescriptorBufferInfo);
  std::vector<UpdateTemplate::Descriptor> descriptors;
  size_t end_offset = 0;
  for (VkDescriptorUpdateTemplateEntry& entry : entries) {
    const size_t size = get_template_data_size(entry);
    const size_t stride = (size + kAlignment - 1) / kAlignment * kAlignment;
    const bool is_inline = entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    const uint32_t descriptor_count = is_inline ? 1 : entry.descriptorCount;
    for (uint32_t index = 0; index < descriptor_count; ++index) {
      descriptors.push_back({entry.descriptorType, entry.dstBinding, entry.dstArrayElement + index,
                             entry.offset + index * entry.stride, end_offset + index * stride,
                             size});
    }
    entry.offset = end_offset;
    entry.stride = stride;
    end_offset += descriptor_count * stride;
  }
  return descriptors;
}

const void* gather_descriptors(ScratchArena& scratch, Device& device,
                               const UpdateTemplate& update_template, const DescriptorSets& targets,
                               const void* data) {
  const UpdateTemplate::Descriptor& last = update_template.descriptors.back();
  std::byte* packed = scratch.allocate<std::byte>(last.driver_offset + last.size).data();
  for (const UpdateTemplate::Descriptor& descriptor : update_template.descriptors) {
    void* copy =
        std::memcpy(packed + descriptor.driver_offset,
                    static_cast<const std::byte*>(data) + descriptor.input_offset, descriptor.size);
    if (is_buffer_descriptor(descriptor.type)) {
      round_descriptor(device, *static_cast<VkDescriptorBufferInfo*>(copy), descriptor.type,
                       targets, descriptor.binding, descriptor.array_element);
    }
  }
  return packed;
}

const void* gather_push_descriptors(ScratchArena& scratch, Device& device, VkCommandBuffer commands,
                                    const newer::PushDescriptorSetWithTemplateInfo& info) {
  const auto state = device.update_templates.find(info.descriptorUpdateTemplate);
  if (state == nullptr) return info.pData;
  const DescriptorSets targets =
      bind_push_sets(device, commands, get_shader_stages(state->bind_point), info.layout, info.set);
  return gather_descriptors(scratch, device, *state, targets, info.pData);
}

VkResult create_template(Device& device, VkDevice handle,
                         const VkDescriptorUpdateTemplateCreateInfo* input,
                         const VkAllocationCallbacks* allocator,
                         VkDescriptorUpdateTemplate* update_template) {
  ScratchArena scratch;
  VkDescriptorUpdateTemplateCreateInfo info = *input;
  const std::span entries =
      scratch.copy(info.pDescriptorUpdateEntries, info.descriptorUpdateEntryCount);
  UpdateTemplate state{pack_entries(entries), info.pipelineBindPoint};
  const bool has_buffers = std::ranges::any_of(state.descriptors, is_buffer_descriptor,
                                               &UpdateTemplate::Descriptor::type);
  if (has_buffers) info.pDescriptorUpdateEntries = entries.data();
  const VkResult result =
      device.next.CreateDescriptorUpdateTemplate(handle, &info, allocator, update_template);
  if (result == VK_SUCCESS && has_buffers) {
    device.update_templates.emplace(*update_template, std::move(state));
  }
  return result;
}

void destroy_template(Device& device, VkDevice handle, VkDescriptorUpdateTemplate update_template,
                      const VkAllocationCallbacks* allocator) {
  device.update_templates.erase(update_template);
  device.next.DestroyDescriptorUpdateTemplate(handle, update_template, allocator);
}

void update_with_template(Device& device, VkDevice handle, VkDescriptorSet set,
                          VkDescriptorUpdateTemplate update_template, const void* data) {
  ScratchArena scratch;
  if (const auto state = device.update_templates.find(update_template)) {
    data = gather_descriptors(scratch, device, *state, {device.tracked.sets.find(set)}, data);
  }
  device.next.UpdateDescriptorSetWithTemplate(handle, set, update_template, data);
}

void push_with_template(Device& device, VkCommandBuffer commands,
                        VkDescriptorUpdateTemplate update_template, VkPipelineLayout layout,
                        uint32_t set, const void* data) {
  ScratchArena scratch;
  data = gather_push_descriptors(scratch, device, commands,
                                 {{}, nullptr, update_template, layout, set, data});
  device.next.CmdPushDescriptorSetWithTemplate(commands, update_template, layout, set, data);
}

void push_with_template2(Device& device, VkCommandBuffer commands,
                         const newer::PushDescriptorSetWithTemplateInfo* input) {
  ScratchArena scratch;
  newer::PushDescriptorSetWithTemplateInfo info = *input;
  info.pData = gather_push_descriptors(scratch, device, commands, info);
  device.next.CmdPushDescriptorSetWithTemplate2(commands, &info);
}

}  // namespace

Hooks get_update_template_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreateDescriptorUpdateTemplate, create_template),
      SPVLOWER_DEVICE_HOOK(DestroyDescriptorUpdateTemplate, destroy_template),
      SPVLOWER_DEVICE_HOOK(UpdateDescriptorSetWithTemplate, update_with_template),
      SPVLOWER_DEVICE_HOOK(CmdPushDescriptorSetWithTemplate, push_with_template),
      SPVLOWER_DEVICE_HOOK(CmdPushDescriptorSetWithTemplate2, push_with_template2),
  };
  return hooks;
}

}  // namespace spvlower::layer
