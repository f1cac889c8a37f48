// Tracks the lifetimes of descriptor set layouts, pools and sets, for array length corrections.
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

VkResult create_set_layout(Device& device, VkDevice handle,
                           const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* layout) {
  const VkResult result = device.next.CreateDescriptorSetLayout(handle, info, allocator, layout);
  if (result == VK_SUCCESS) device.tracked.set_layouts.emplace(*layout, *info);
  return result;
}

void destroy_set_layout(Device& device, VkDevice handle, VkDescriptorSetLayout layout,
                        const VkAllocationCallbacks* allocator) {
  device.tracked.set_layouts.erase(layout);
  device.next.DestroyDescriptorSetLayout(handle, layout, allocator);
}

VkResult allocate_sets(Device& device, VkDevice handle, const VkDescriptorSetAllocateInfo* info,
                       VkDescriptorSet* sets) {
  const VkResult result = device.next.AllocateDescriptorSets(handle, info, sets);
  if (result != VK_SUCCESS) return result;
  // The application synchronizes access to a pool.
  auto pool = device.tracked.pools.find(info->descriptorPool);
  if (pool == nullptr) {
    pool = std::make_shared<std::unordered_set<VkDescriptorSet>>();
    device.tracked.pools.assign(info->descriptorPool, pool);
  }
  for (uint32_t index = 0; index < info->descriptorSetCount; ++index) {
    if (auto layout = device.tracked.set_layouts.find(info->pSetLayouts[index])) {
      device.tracked.sets.emplace(sets[index], std::move(layout));
      pool->insert(sets[index]);
    }
  }
  return VK_SUCCESS;
}

VkResult free_sets(Device& device, VkDevice handle, VkDescriptorPool pool_handle,
                   uint32_t set_count, const VkDescriptorSet* sets) {
  if (const auto pool = device.tracked.pools.find(pool_handle)) {
    for (VkDescriptorSet set : std::span(sets, set_count)) {
      device.tracked.sets.erase(set);
      pool->erase(set);
    }
  }
  return device.next.FreeDescriptorSets(handle, pool_handle, set_count, sets);
}

void erase_pool_sets(Device& device, VkDescriptorPool pool_handle) {
  if (const auto pool = device.tracked.pools.erase(pool_handle)) {
    for (VkDescriptorSet set : *pool) device.tracked.sets.erase(set);
  }
}

VkResult reset_pool(Device& device, VkDevice handle, VkDescriptorPool pool,
                    VkDescriptorPoolResetFlags flags) {
  erase_pool_sets(device, pool);
  return device.next.ResetDescriptorPool(handle, pool, flags);
}

void destroy_pool(Device& device, VkDevice handle, VkDescriptorPool pool,
                  const VkAllocationCallbacks* allocator) {
  erase_pool_sets(device, pool);
  device.next.DestroyDescriptorPool(handle, pool, allocator);
}

}  // namespace

Hooks get_descriptor_pool_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(CreateDescriptorSetLayout, create_set_layout),
      SPVLOWER_DEVICE_HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
      SPVLOWER_DEVICE_HOOK(AllocateDescriptorSets, allocate_sets),
      SPVLOWER_DEVICE_HOOK(FreeDescriptorSets, free_sets),
      SPVLOWER_DEVICE_HOOK(ResetDescriptorPool, reset_pool),
      SPVLOWER_DEVICE_HOOK(DestroyDescriptorPool, destroy_pool),
  };
  return hooks;
}

}  // namespace spvlower::layer
