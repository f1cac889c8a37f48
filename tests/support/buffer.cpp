#include "support/buffer.hpp"

#include <algorithm>

namespace spvlower::test {
namespace {

VkBufferCreateInfo make_buffer_info(size_t size) {
  VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  info.size = size;
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return info;
}

VkMemoryAllocateInfo make_memory_info(const Device& device, VkBuffer buffer) {
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device.handle(), buffer, &requirements);
  return device.make_allocate_info(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                                     VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                     VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
}

}  // namespace

Buffer::Buffer(const Device& device, size_t size)
    : buffer_(device, vkCreateBuffer, vkDestroyBuffer, make_buffer_info(size)),
      memory_(device, vkAllocateMemory, vkFreeMemory, make_memory_info(device, handle())) {
  check_result(vkBindBufferMemory(device.handle(), handle(), memory_.get(), 0),
               "vkBindBufferMemory");
  void* mapped = nullptr;
  check_result(vkMapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped),
               "vkMapMemory");
  bytes_ = {static_cast<std::byte*>(mapped), size};
  std::ranges::fill(bytes_, std::byte{0});
  VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
  info.buffer = handle();
  address_ = vkGetBufferDeviceAddress(device.handle(), &info);
}

Buffer::Buffer(const Device& device, std::span<const std::byte> content)
    : Buffer(device, content.size()) {
  std::ranges::copy(content, bytes_.begin());
}

}  // namespace spvlower::test
