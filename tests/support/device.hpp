#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/instance.hpp"

namespace spvlower::test {

struct DeviceOptions {
  const void* chain = nullptr;  // Extends VkDeviceCreateInfo.
  std::vector<const char*> extensions{};
  const VkPhysicalDeviceFeatures* features = nullptr;
};

using RecordCommands = std::function<void(VkCommandBuffer)>;

// A logical device with one queue. `instance` must outlive it.
class Device {
 public:
  // Enables every core feature that is reported.
  explicit Device(const Instance& instance) : Device(instance, {CoreFeatures(instance).chain()}) {}
  Device(const Instance& instance, const DeviceOptions& options);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  // One device for each driver. Created on first use and never destroyed.
  static const Device& get_shared(Driver driver);

  const Instance& instance() const { return instance_; }
  VkDevice handle() const { return handle_; }
  std::string name() const { return instance_.get_properties().deviceName; }

  template <class Command>
  Command get_command(const char* command_name) const {
    return reinterpret_cast<Command>(vkGetDeviceProcAddr(handle_, command_name));
  }

  // Selects the first permitted memory type that has all of `properties`.
  VkMemoryAllocateInfo make_allocate_info(const VkMemoryRequirements& requirements,
                                          VkMemoryPropertyFlags properties) const;

  // Records a command buffer, submits it, and waits until its writes are visible to the host.
  void submit_commands(const RecordCommands& record_commands) const;

 private:
  const Instance& instance_;
  VkDevice handle_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool command_pool_ = VK_NULL_HANDLE;
};

template <class Handle>
using DestroyCommand = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

// Owns one object of a device.
template <class Handle>
class Owned {
 public:
  Owned(const Device& device, Handle handle, DestroyCommand<Handle> destroy)
      : device_(device.handle()), destroy_(destroy), handle_(handle) {}

  template <class CreateCommand, class Info>
  Owned(const Device& device, CreateCommand create, DestroyCommand<Handle> destroy,
        const Info& info)
      : device_(device.handle()), destroy_(destroy) {
    check_result(create(device_, &info, nullptr, &handle_), "object creation");
  }

  ~Owned() { destroy_(device_, handle_, nullptr); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  const Handle& get() const { return handle_; }

 private:
  VkDevice device_;
  DestroyCommand<Handle> destroy_;
  Handle handle_ = VK_NULL_HANDLE;
};

}  // namespace spvlower::test
