#include "layer/array_length/descriptor_sets.hpp"

#include "layer/chain.hpp"
#include "layer/emulation.hpp"

namespace spvlower::layer {

DescriptorSetLayout::DescriptorSetLayout(const VkDescriptorSetLayoutCreateInfo& info) {
  const auto* flags = find_in_chain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  for (uint32_t index = 0; index < info.bindingCount; ++index) {
    const bool is_update_after_bind =
        flags != nullptr && index < flags->bindingCount &&
        (flags->pBindingFlags[index] & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT) != 0;
    const VkDescriptorSetLayoutBinding& binding = info.pBindings[index];
    bindings_[binding.binding] = {0, binding.descriptorCount, is_update_after_bind};
  }
  uint64_t next_index = 0;
  for (auto& [number, binding] : bindings_) {
    binding.first_index = next_index;
    next_index += binding.descriptor_count;
  }
}

DescriptorSetLayout::Binding DescriptorSetLayout::get_binding(uint32_t binding) const {
  const auto found = bindings_.find(binding);
  return found != bindings_.end() ? found->second : Binding{};
}

void DescriptorSet::write_range(uint32_t binding, uint32_t array_element, VkDeviceSize range) {
  const uint64_t index = layout_->get_binding(binding).first_index + array_element;
  const std::lock_guard lock(mutex_);
  if (round_up_to_word(range) != range) {
    unaligned_ranges_[index] = range;
  } else {
    unaligned_ranges_.erase(index);
  }
}

DescriptorSet::Ranges DescriptorSet::get_ranges(uint64_t first_index, uint32_t count) const {
  Ranges ranges;
  const std::lock_guard lock(mutex_);
  const auto end = unaligned_ranges_.lower_bound(first_index + count);
  for (auto entry = unaligned_ranges_.lower_bound(first_index); entry != end; ++entry) {
    ranges[entry->first - first_index] = entry->second;
  }
  return ranges;
}

void DescriptorSet::copy_ranges(const DescriptorSet& source, const VkCopyDescriptorSet& copy) {
  const Ranges ranges = source.get_ranges(
      source.layout_->get_binding(copy.srcBinding).first_index + copy.srcArrayElement,
      copy.descriptorCount);
  const uint64_t first_index =
      layout_->get_binding(copy.dstBinding).first_index + copy.dstArrayElement;
  const std::lock_guard lock(mutex_);
  unaligned_ranges_.erase(unaligned_ranges_.lower_bound(first_index),
                          unaligned_ranges_.lower_bound(first_index + copy.descriptorCount));
  for (const auto& [index, range] : ranges) unaligned_ranges_[first_index + index] = range;
}

void DescriptorSet::append_corrections(const RuntimeArray& array,
                                       LengthCorrections& corrections) const {
  const DescriptorSetLayout::Binding binding = layout_->get_binding(array.binding);
  for (const auto& [index, range] : get_ranges(binding.first_index, binding.descriptor_count)) {
    const uint32_t excess_count = array.count_excess_elements(range);
    if (excess_count != 0 && array.descriptor_index.value_or(index) == index) {
      corrections.push_back({array, static_cast<uint32_t>(index), excess_count});
    }
  }
}

}  // namespace spvlower::layer
