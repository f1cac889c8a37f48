// Physical device queries: extensions, features, properties and formats.
#include "layer/feature_structures.hpp"
#include "layer/hooks/hook.hpp"
#include "layer/hooks/vertex_input.hpp"

namespace spvlower::layer {
namespace {

VkResult enumerate_extensions(Instance& instance, VkPhysicalDevice handle, const char* layer,
                              uint32_t* count, VkExtensionProperties* extensions) {
  if (layer != nullptr && *layer != '\0') {
    return instance.next.EnumerateDeviceExtensionProperties(handle, layer, count, extensions);
  }
  const auto& reported = instance.get_physical_device(handle).reported_extensions;
  const auto total_count = static_cast<uint32_t>(reported.size());
  *count = extensions != nullptr ? std::min(*count, total_count) : total_count;
  if (extensions != nullptr) std::copy_n(reported.begin(), *count, extensions);
  return *count < total_count ? VK_INCOMPLETE : VK_SUCCESS;
}

void report_features(const PhysicalDevice& device, VkPhysicalDeviceFeatures2* features) {
  const Emulation& emulation = device.emulation;
  for (VkBaseOutStructure& link : iterate_chain(features)) {
    // The driver does not write a structure that it does not support.
    if (device.is_added_structure(link.sType)) {
      std::memset(&link + 1, 0,
                  find_feature_extension(link.sType)->member_count * sizeof(VkBool32));
    }
    set_features(link, emulation.features, VK_TRUE);
    clear_dependent_features(link, emulation.forced);
  }
}

void get_features(Instance& instance, VkPhysicalDevice handle, VkPhysicalDeviceFeatures* features) {
  VkPhysicalDeviceFeatures2 wrapped{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  instance.next.GetPhysicalDeviceFeatures(handle, &wrapped.features);
  report_features(instance.get_physical_device(handle), &wrapped);
  *features = wrapped.features;
}

void get_features2(Instance& instance, VkPhysicalDevice handle,
                   VkPhysicalDeviceFeatures2* features) {
  instance.next.GetPhysicalDeviceFeatures2(handle, features);
  report_features(instance.get_physical_device(handle), features);
}

void report_core_properties(const PhysicalDevice& device, VkPhysicalDeviceProperties& properties) {
  apply_fingerprint(device.fingerprint, properties.pipelineCacheUUID);
  // A range must start on a word, and remain valid when it is rounded up.
  const auto align_limits = [&](Features storage, VkDeviceSize& alignment, uint32_t& max_range) {
    if (!device.emulation.emulates(storage)) return;
    alignment = std::max<VkDeviceSize>(alignment, kWordSize);
    max_range -= max_range % kWordSize;
  };
  VkPhysicalDeviceLimits& limits = properties.limits;
  align_limits(kStorageBufferFeatures, limits.minStorageBufferOffsetAlignment,
               limits.maxStorageBufferRange);
  align_limits(kBufferFeatures, limits.minUniformBufferOffsetAlignment,
               limits.maxUniformBufferRange);
}

// Bounds checks use the rounded ranges.
void report_robustness(const Emulation& emulation,
                       VkPhysicalDeviceRobustness2PropertiesEXT& properties) {
  const auto raise_alignment = [&](Features storage, VkDeviceSize& alignment) {
    if (emulation.emulates(storage)) alignment = std::max<VkDeviceSize>(alignment, kWordSize);
  };
  raise_alignment(kStorageBufferFeatures, properties.robustStorageBufferAccessSizeAlignment);
  raise_alignment(kBufferFeatures, properties.robustUniformBufferAccessSizeAlignment);
}

// Vulkan 1.2's structure and the extension's have the same members.
template <class Properties>
void report_float_controls(const Emulation& emulation, const Settings& settings,
                           Properties& properties) {
  if (emulation.emulates(kFloat64)) {
    const bool is_exact = settings.fp64 == SPVLOWER_FP64_EXACT;
    properties.shaderSignedZeroInfNanPreserveFloat64 = is_exact;
    properties.shaderDenormPreserveFloat64 = is_exact;
    properties.shaderDenormFlushToZeroFloat64 = is_exact;
    properties.shaderRoundingModeRTEFloat64 = is_exact;
    properties.shaderRoundingModeRTZFloat64 = is_exact;
  }
  if (emulation.emulates(kFloat16)) {
    const bool is_exact = settings.fp16 == SPVLOWER_FP16_EXACT;
    // Preserving a value in a native 16-bit input or output also requires the driver's support.
    const bool has_native_interface = (emulation.driver_features & kInputOutput16) != 0;
    for (VkBool32* preserves : {&properties.shaderSignedZeroInfNanPreserveFloat16,
                                &properties.shaderDenormPreserveFloat16}) {
      *preserves = is_exact && (*preserves != VK_FALSE || !has_native_interface);
    }
    properties.shaderDenormFlushToZeroFloat16 = is_exact;
    properties.shaderRoundingModeRTEFloat16 = is_exact;
    properties.shaderRoundingModeRTZFloat16 = is_exact;
  }
  if (emulation.emulates(kFloat64) && emulation.emulates(kFloat16) &&
      (emulation.driver_features & kInputOutput16) == 0) {
    properties.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
    properties.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  }
}

void get_properties(Instance& instance, VkPhysicalDevice handle,
                    VkPhysicalDeviceProperties* properties) {
  instance.next.GetPhysicalDeviceProperties(handle, properties);
  report_core_properties(instance.get_physical_device(handle), *properties);
}

void get_properties2(Instance& instance, VkPhysicalDevice handle,
                     VkPhysicalDeviceProperties2* properties) {
  instance.next.GetPhysicalDeviceProperties2(handle, properties);
  const PhysicalDevice& device = instance.get_physical_device(handle);
  report_core_properties(device, properties->properties);
  for (VkBaseOutStructure& link : iterate_chain(properties)) {
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES) {
      report_float_controls(device.emulation, instance.settings,
                            reinterpret_cast<VkPhysicalDeviceVulkan12Properties&>(link));
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES) {
      report_float_controls(device.emulation, instance.settings,
                            reinterpret_cast<VkPhysicalDeviceFloatControlsProperties&>(link));
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_PROPERTIES_EXT) {
      report_robustness(device.emulation,
                        reinterpret_cast<VkPhysicalDeviceRobustness2PropertiesEXT&>(link));
    } else if (link.sType ==
               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT) {
      auto& identifiers =
          reinterpret_cast<VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT&>(link);
      apply_fingerprint(device.fingerprint, identifiers.shaderModuleIdentifierAlgorithmUUID);
    } else if (link.sType ==
                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_PROPERTIES &&
               device.emulation.emulates(kIntegerDotProduct)) {
      // No dot product is accelerated.
      reinterpret_cast<VkPhysicalDeviceShaderIntegerDotProductProperties&>(link) = {link.sType,
                                                                                    link.pNext};
    } else if (link.sType == newer::kShaderObjectProperties) {
      apply_fingerprint(device.fingerprint,
                        reinterpret_cast<newer::ShaderObjectProperties&>(link).shaderBinaryUUID);
    }
  }
}

VkFormatFeatureFlags get_added_buffer_features(Instance& instance, VkPhysicalDevice handle,
                                               VkFormat format) {
  const bool remapped =
      get_emulated_component_count(instance.get_physical_device(handle).emulation, format) > 0;
  return remapped ? VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT : 0;
}

void get_format_properties(Instance& instance, VkPhysicalDevice handle, VkFormat format,
                           VkFormatProperties* properties) {
  instance.next.GetPhysicalDeviceFormatProperties(handle, format, properties);
  properties->bufferFeatures |= get_added_buffer_features(instance, handle, format);
}

void get_format_properties2(Instance& instance, VkPhysicalDevice handle, VkFormat format,
                            VkFormatProperties2* properties) {
  instance.next.GetPhysicalDeviceFormatProperties2(handle, format, properties);
  const VkFormatFeatureFlags added = get_added_buffer_features(instance, handle, format);
  properties->formatProperties.bufferFeatures |= added;
  for (VkBaseOutStructure& link : iterate_chain(properties)) {
    if (link.sType == VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3) {
      reinterpret_cast<VkFormatProperties3&>(link).bufferFeatures |= added;
    }
  }
}

}  // namespace

Hooks get_query_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_INSTANCE_HOOK(EnumerateDeviceExtensionProperties, enumerate_extensions),
      SPVLOWER_INSTANCE_HOOK(GetPhysicalDeviceFeatures, get_features),
      SPVLOWER_INSTANCE_HOOK(GetPhysicalDeviceFeatures2, get_features2),
      SPVLOWER_INSTANCE_HOOK(GetPhysicalDeviceProperties, get_properties),
      SPVLOWER_INSTANCE_HOOK(GetPhysicalDeviceProperties2, get_properties2),
      SPVLOWER_INSTANCE_HOOK(GetPhysicalDeviceFormatProperties, get_format_properties),
      SPVLOWER_INSTANCE_HOOK(GetPhysicalDeviceFormatProperties2, get_format_properties2),
  };
  return hooks;
}

}  // namespace spvlower::layer
