// The layer's state for each instance and each device.
#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "layer/array_length/tracked_objects.hpp"
#include "layer/diagnostics.hpp"
#include "layer/dispatch.hpp"
#include "layer/physical_device.hpp"
#include "layer/settings.hpp"

namespace spvlower::layer {

struct Instance {
  const PhysicalDevice& get_physical_device(VkPhysicalDevice device);

  // Prints `message`, and submits it to the application's debug messengers.
  void report_error(const char* message) const;

  VkInstance handle = VK_NULL_HANDLE;
  uint32_t version = 0;
  InstanceCommands next;
  Settings settings;
  std::mutex mutex;  // Guards `physical_devices`.
  std::unordered_map<VkPhysicalDevice, PhysicalDevice> physical_devices;
};

// A module whose input code is lowered again for individual pipelines.
struct RetainedModule {
  std::vector<uint32_t> code;
  // The driver's module is empty, as the code cannot be lowered without specialization values.
  bool is_placeholder = false;
};

// An update template that has buffer descriptors.
struct UpdateTemplate {
  // The location of one descriptor's data in the application's layout and in the driver's.
  struct Descriptor {
    VkDescriptorType type;
    uint32_t binding;
    uint32_t array_element;
    size_t input_offset;
    size_t driver_offset;
    size_t size;
  };

  std::vector<Descriptor> descriptors;
  VkPipelineBindPoint bind_point;  // For push descriptors.
};

struct Device {
  // Whether sizes are rounded up to a word for any of these storage features.
  bool pads(Features storage) const { return (emulation.padded_memory & storage) != 0; }

  void report_error(const char* message) const { instance->report_error(message); }

  // Runs `body`, and converts what it throws to a reported error and a VkResult.
  template <class Body>
  VkResult catch_errors(const Body& body) const noexcept {
    return layer::catch_errors(body, [&](const char* message) { report_error(message); });
  }

  VkDevice handle = VK_NULL_HANDLE;
  const Instance* instance = nullptr;
  const PhysicalDevice* physical_device = nullptr;
  DeviceCommands next;
  Emulation emulation;
  Fingerprint fingerprint{};
  TargetDevice target;
  HandleMap<VkShaderModule, const RetainedModule> retained_modules;
  HandleMap<VkBuffer, const VkDeviceSize> unpadded_buffer_sizes;  // Only of padded buffers.
  HandleMap<VkDescriptorUpdateTemplate, const UpdateTemplate> update_templates;
  TrackedObjects tracked;
};

// Finds the State (Instance or Device) of any dispatchable handle that belongs to it.
template <class State>
class Registry {
 public:
  static void add(std::unique_ptr<State> state);
  static State& find(const void* handle);
  static std::unique_ptr<State> remove(const void* handle);

 private:
  struct Node;

  static Node** find_link(const void* handle);

  // Neither has a destructor, as applications destroy their devices while statics are being
  // destroyed.
  static inline std::shared_mutex mutex_;
  static inline Node* first_ = nullptr;
};

}  // namespace spvlower::layer
