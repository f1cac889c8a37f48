#include "layer/physical_device.hpp"

#include <algorithm>

#include "layer/diagnostics.hpp"
#include "layer/feature_structures.hpp"

namespace spvlower::layer {
namespace {

std::vector<VkExtensionProperties> query_extensions(const InstanceCommands& next,
                                                    VkPhysicalDevice handle) {
  uint32_t count = 0;
  VkResult result = next.EnumerateDeviceExtensionProperties(handle, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  if (result >= VK_SUCCESS) {
    result = next.EnumerateDeviceExtensionProperties(handle, nullptr, &count, extensions.data());
  }
  if (result < VK_SUCCESS)
    throw VulkanError(result, "vkEnumerateDeviceExtensionProperties failed in the driver");
  extensions.resize(count);
  return extensions;
}

Features query_features(const InstanceCommands& next, VkPhysicalDevice handle,
                        const PhysicalDevice& device, uint32_t version) {
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  next.GetPhysicalDeviceFeatures(handle, &features.features);
  Features native = read_chain_features(&features);
  for (const FeatureExtension& extension : kFeatureExtensions) {
    if (version < extension.core_version &&
        !contains_extension(device.native_extensions, extension.name))
      continue;
    if (!next.supports_properties2) {
      // The application cannot query these either.
      native |= extension.features;
      continue;
    }
    GenericFeatures structure{{extension.structure}};
    features.pNext = &structure;
    next.GetPhysicalDeviceFeatures2(handle, &features);
    native |= read_chain_features(&structure);
  }
  return native;
}

// The features for which the device meets the dependencies of their extensions.
Features get_emulatable_features(const PhysicalDevice& device, uint32_t device_version) {
  if (device_version >= VK_API_VERSION_1_1) return ~Features{0};
  const bool has_storage_class = contains_extension(
      device.native_extensions, VK_KHR_STORAGE_BUFFER_STORAGE_CLASS_EXTENSION_NAME);
  return ~(kSubgroupTypes | (has_storage_class ? Features{0} : kStorage16 | kStorage8));
}

}  // namespace

PhysicalDevice::PhysicalDevice(const InstanceCommands& next, VkPhysicalDevice handle,
                               uint32_t instance_version, const Settings& settings)
    : native_extensions(query_extensions(next, handle)) {
  next.GetPhysicalDeviceProperties(handle, &properties);
  version = std::min(instance_version, properties.apiVersion);
  emulation = Emulation::select_features(query_features(next, handle, *this, version),
                                         get_emulatable_features(*this, properties.apiVersion),
                                         settings.force, settings.skip);
  fingerprint = compute_fingerprint(emulation, settings);
  if (next.supports_properties2 &&
      (version >= VK_API_VERSION_1_2 ||
       contains_extension(native_extensions, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME))) {
    VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                     &float_controls};
    next.GetPhysicalDeviceProperties2(handle, &head);
  }

  for (const VkExtensionProperties& extension : native_extensions) {
    if (!is_dependent_extension(extension.extensionName, emulation.forced)) {
      reported_extensions.push_back(extension);
    }
  }
  for (const FeatureExtension& extension : kFeatureExtensions) {
    if (!emulation.emulates(extension.features) ||
        contains_extension(native_extensions, extension.name))
      continue;
    VkExtensionProperties& added = reported_extensions.emplace_back();
    std::ranges::copy(std::string_view(extension.name), added.extensionName);
    added.specVersion = 1;
  }
}

bool PhysicalDevice::is_added_structure(VkStructureType type) const {
  const FeatureExtension* extension = find_feature_extension(type);
  return extension != nullptr && emulation.emulates(extension->features) &&
         version < extension->core_version &&
         !contains_extension(native_extensions, extension->name);
}

TargetDevice PhysicalDevice::create_target(Features emulated) const {
  // The application's shaders fit the device in every other respect, so the library is told only
  // what is emulated, and the properties that lowering can newly depend on.
  TargetDevice target(spvlower_device_create_unrestricted());
  if (target == nullptr) throw std::bad_alloc();
  remove_target_features(target.get(), emulated);
#define SET_VALUE(structure, member) \
  spvlower_device_set_value(target.get(), #member, (structure).member)
#define SET_FLOAT_CONTROL(control)             \
  SET_VALUE(float_controls, control##Float16); \
  SET_VALUE(float_controls, control##Float32); \
  SET_VALUE(float_controls, control##Float64)
  SET_VALUE(properties.limits, maxComputeSharedMemorySize);
  SET_FLOAT_CONTROL(shaderDenormFlushToZero);
  SET_FLOAT_CONTROL(shaderDenormPreserve);
  SET_FLOAT_CONTROL(shaderRoundingModeRTE);
  SET_FLOAT_CONTROL(shaderRoundingModeRTZ);
  SET_FLOAT_CONTROL(shaderSignedZeroInfNanPreserve);
#undef SET_FLOAT_CONTROL
#undef SET_VALUE
  return target;
}

bool contains_extension(const std::vector<VkExtensionProperties>& extensions,
                        std::string_view name) {
  return std::ranges::any_of(
      extensions, [&](const auto& extension) { return extension.extensionName == name; });
}

}  // namespace spvlower::layer
