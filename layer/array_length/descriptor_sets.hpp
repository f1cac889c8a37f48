// Tracks the original ranges of the storage buffer descriptors that the layer rounds up.
#pragma once

#include <vulkan/vulkan_core.h>

#include <map>
#include <memory>
#include <mutex>

#include "layer/array_length/length_queries.hpp"

namespace spvlower::layer {

// Numbers the descriptors consecutively in binding order, as an update that exceeds the end of one
// binding continues in the next.
class DescriptorSetLayout {
 public:
  struct Binding {
    bool operator==(const Binding&) const = default;

    uint64_t first_index = 0;
    uint32_t descriptor_count = 0;
    bool is_update_after_bind = false;
  };

  explicit DescriptorSetLayout(const VkDescriptorSetLayoutCreateInfo& info);

  bool operator==(const DescriptorSetLayout&) const = default;

  // Has no descriptors if the layout lacks `binding`.
  Binding get_binding(uint32_t binding) const;

 private:
  std::map<uint32_t, Binding> bindings_;
};

class DescriptorSet {
 public:
  explicit DescriptorSet(std::shared_ptr<const DescriptorSetLayout> layout)
      : layout_(std::move(layout)) {}

  // `range` is the size that the application specified, with VK_WHOLE_SIZE resolved.
  void write_range(uint32_t binding, uint32_t array_element, VkDeviceSize range);
  void copy_ranges(const DescriptorSet& source, const VkCopyDescriptorSet& copy);

  // Appends the nonzero corrections for `array`, ordered by descriptor index.
  void append_corrections(const RuntimeArray& array, LengthCorrections& corrections) const;

 private:
  using Ranges = std::map<uint64_t, VkDeviceSize>;

  // The unaligned ranges among `count` descriptors, by their index relative to `first_index`.
  Ranges get_ranges(uint64_t first_index, uint32_t count) const;

  std::shared_ptr<const DescriptorSetLayout> layout_;
  mutable std::mutex mutex_;  // Vulkan permits concurrent access to different descriptors.
  Ranges unaligned_ranges_;   // By descriptor index.
};

}  // namespace spvlower::layer
