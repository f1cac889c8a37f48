// The state from which the layer selects a pipeline variant for each draw and dispatch.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <set>
#include <unordered_set>

#include "layer/array_length/descriptor_sets.hpp"
#include "layer/handle_map.hpp"

namespace spvlower::layer {

// A pipeline that creates variants on demand keeps its layout alive, so the driver's object is
// destroyed with the last reference.
struct PipelineLayout {
  PipelineLayout() = default;
  PipelineLayout(const PipelineLayout&) = delete;
  PipelineLayout& operator=(const PipelineLayout&) = delete;
  ~PipelineLayout() {
    if (destroy_handle) destroy_handle();
  }

  std::shared_ptr<const DescriptorSetLayout> get_set_layout(uint32_t set) const {
    return set < set_layouts.size() ? set_layouts[set] : nullptr;
  }

  std::vector<std::shared_ptr<const DescriptorSetLayout>> set_layouts;
  std::function<void()> destroy_handle;  // Set by vkDestroyPipelineLayout.
};

// The copies of a pipeline that correct its array lengths.
struct PipelineVariants {
  std::set<RuntimeArray> arrays;
  std::mutex mutex;  // Guards `pipelines`.
  std::map<LengthCorrections, VkPipeline> pipelines;
  // Empty if `pipelines` already has every variant. Throws VulkanError.
  std::function<VkPipeline(const LengthCorrections&)> create_variant;
};

// The sets that one update writes: a push can affect both bind points. Elements may be null.
using DescriptorSets = std::array<std::shared_ptr<DescriptorSet>, 2>;

struct BindPointState {
  struct BoundSet {
    std::shared_ptr<DescriptorSet> set;
    // Null unless `set` holds push descriptors.
    std::shared_ptr<const DescriptorSetLayout> push_layout;
  };

  VkPipeline application_pipeline = VK_NULL_HANDLE;
  VkPipeline driver_pipeline = VK_NULL_HANDLE;
  std::shared_ptr<PipelineVariants> variants;
  std::map<uint32_t, BoundSet> sets;  // By set number.
};

// Exists between vkBeginCommandBuffer and vkEndCommandBuffer.
struct CommandBuffer {
  std::array<BindPointState, 2> bind_points;  // By VkPipelineBindPoint: graphics and compute.
  VkResult result = VK_SUCCESS;               // For vkEndCommandBuffer to return.
};

struct TrackedObjects {
  HandleMap<VkDescriptorSetLayout, const DescriptorSetLayout> set_layouts;
  HandleMap<VkDescriptorPool, std::unordered_set<VkDescriptorSet>> pools;
  HandleMap<VkDescriptorSet, DescriptorSet> sets;
  HandleMap<VkPipelineLayout, PipelineLayout> pipeline_layouts;
  HandleMap<VkPipeline, PipelineVariants> pipelines;
  HandleMap<VkCommandBuffer, CommandBuffer> command_buffers;
  std::atomic<bool> has_variants = false;  // Until it is set, draws skip the lookup.
  std::atomic<uint32_t> hazards = 0;       // LengthHazard bits.
};

}  // namespace spvlower::layer
