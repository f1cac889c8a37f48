#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "layer/dispatch.hpp"
#include "layer/emulation.hpp"
#include "layer/fingerprint.hpp"

namespace spvlower::layer {

struct TargetDeviceDeleter {
  void operator()(spvlower_device* target) const { spvlower_device_free(target); }
};

// The library's description of a device.
using TargetDevice = std::unique_ptr<spvlower_device, TargetDeviceDeleter>;

// What the driver supports, and what the layer reports.
struct PhysicalDevice {
  PhysicalDevice(const InstanceCommands& next, VkPhysicalDevice handle, uint32_t instance_version,
                 const Settings& settings);

  // Whether the structure belongs to an extension that the layer provides and the driver lacks.
  bool is_added_structure(VkStructureType type) const;

  // Describes the driver to the library, for a logical device that emulates `emulated`.
  TargetDevice create_target(Features emulated) const;

  uint32_t version = 0;  // The lower of the instance's and the device's.
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceFloatControlsProperties float_controls{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  std::vector<VkExtensionProperties> native_extensions;
  std::vector<VkExtensionProperties> reported_extensions;
  Emulation emulation;
  Fingerprint fingerprint{};
};

bool contains_extension(const std::vector<VkExtensionProperties>& extensions,
                        std::string_view name);

}  // namespace spvlower::layer
