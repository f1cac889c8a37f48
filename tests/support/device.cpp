#include "support/device.hpp"

#include <format>
#include <stdexcept>

namespace spvlower::test {

Device::Device(const Instance& instance, const DeviceOptions& options) : instance_(instance) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = options.chain,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = get_count(options.extensions),
                                .ppEnabledExtensionNames = options.extensions.data(),
                                .pEnabledFeatures = options.features};
  check_result(vkCreateDevice(instance.physical_device(), &info, nullptr, &handle_),
               "vkCreateDevice");
  vkGetDeviceQueue(handle_, 0, 0, &queue_);
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  check_result(vkCreateCommandPool(handle_, &pool, nullptr, &command_pool_), "vkCreateCommandPool");
}

Device::~Device() {
  vkDestroyCommandPool(handle_, command_pool_, nullptr);
  vkDestroyDevice(handle_, nullptr);
}

const Device& Device::get_shared(Driver driver) {
  if (driver == Driver::kLavapipe) {
    static const Device* const lavapipe = new Device(Instance::get_shared(driver));
    return *lavapipe;
  }
  static const Device* const swiftshader = new Device(Instance::get_shared(driver));
  return *swiftshader;
}

VkMemoryAllocateInfo Device::make_allocate_info(const VkMemoryRequirements& requirements,
                                                VkMemoryPropertyFlags properties) const {
  static constexpr VkMemoryAllocateFlagsInfo kAddressable{
      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(instance_.physical_device(), &memory);
  for (uint32_t type_index = 0; type_index < memory.memoryTypeCount; ++type_index) {
    if ((requirements.memoryTypeBits >> type_index & 1) != 0 &&
        (memory.memoryTypes[type_index].propertyFlags & properties) == properties) {
      return {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &kAddressable, requirements.size, type_index};
    }
  }
  throw std::runtime_error(std::format("no memory type in memoryTypeBits {:#x} has flags {:#x}",
                                       requirements.memoryTypeBits, properties));
}

void Device::submit_commands(const RecordCommands& record_commands) const {
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               nullptr, command_pool_,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check_result(vkAllocateCommandBuffers(handle_, &allocation, &commands),
               "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check_result(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
  record_commands(commands);
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                       1, &barrier, 0, nullptr, 0, nullptr);
  check_result(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

  // This requires synchronization2, so validation fails if a layer drops Vulkan 1.3's features.
  const VkCommandBufferSubmitInfo submitted{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
                                            commands};
  const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                           .commandBufferInfoCount = 1,
                           .pCommandBufferInfos = &submitted};
  check_result(vkQueueSubmit2(queue_, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit2");
  check_result(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
  vkFreeCommandBuffers(handle_, command_pool_, 1, &commands);
}

}  // namespace spvlower::test
