#pragma once

#include <cstddef>
#include <span>

#include "support/device.hpp"

namespace spvlower::test {

// A mapped buffer with storage, uniform, texel, vertex, transfer and device address usage.
class Buffer {
 public:
  // Zero-filled.
  Buffer(const Device& device, size_t size);
  Buffer(const Device& device, std::span<const std::byte> content);

  VkBuffer handle() const { return buffer_.get(); }
  uint64_t address() const { return address_; }
  std::span<std::byte> bytes() const { return bytes_; }

 private:
  Owned<VkBuffer> buffer_;
  Owned<VkDeviceMemory> memory_;
  std::span<std::byte> bytes_;
  uint64_t address_ = 0;
};

}  // namespace spvlower::test
