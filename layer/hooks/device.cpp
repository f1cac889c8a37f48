// Creating devices without the emulated features, and destroying them.
#include <format>
#include <utility>

#include "layer/feature_structures.hpp"
#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

// Measures the size of a feature structure that may be newer than the layer: the driver writes
// every member of a structure that it supports. Returns 0 for any other structure.
size_t measure_feature_structure(const Instance& instance, VkPhysicalDevice physical,
                                 VkStructureType type) {
  constexpr VkBool32 kUnwritten = ~VkBool32{0};
  if (instance.next.GetPhysicalDeviceFeatures2 == nullptr) return 0;
  GenericFeatures probe{{type}};
  std::ranges::fill(probe.flags, kUnwritten);
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &probe};
  instance.next.GetPhysicalDeviceFeatures2(physical, &features);
  size_t count = std::size(probe.flags);
  while (count > 0 && probe.flags[count - 1] == kUnwritten) --count;
  return count == 0 ? 0 : offsetof(GenericFeatures, flags) + count * sizeof(VkBool32);
}

const void* remove_emulated_features(ScratchArena& scratch, Instance& instance,
                                     VkPhysicalDevice physical, const void* chain) {
  const PhysicalDevice& device = instance.get_physical_device(physical);
  const Features emulated = device.emulation.features;
  const void* last = nullptr;
  for (const VkBaseInStructure& link : iterate_chain(chain)) {
    if ((read_features(link) & emulated) != 0 || device.is_added_structure(link.sType)) {
      last = &link;
    }
  }
  if (last == nullptr) return chain;

  void* copy = copy_chain(scratch, chain, last, [&](VkStructureType type) -> size_t {
    if (device.is_added_structure(type)) return 0;
    if (const size_t size = get_structure_size(type)) return size;
    if (const size_t size = measure_feature_structure(instance, physical, type)) return size;
    print_message(
        std::format("vkCreateDevice: omitted the structure with sType {}, which is unknown to the "
                    "layer and is not a feature structure of the driver",
                    std::to_underlying(type)));
    return 0;
  });
  // The links that are shared with the application have no emulated feature set.
  for (VkBaseOutStructure& link : iterate_chain(copy)) set_features(link, emulated, VK_FALSE);
  return copy;
}

void remove_emulated_extensions(ScratchArena& scratch, const PhysicalDevice& physical,
                                VkDeviceCreateInfo& info) {
  const auto is_emulated = [&](std::string_view name) {
    return !contains_extension(physical.native_extensions, name) &&
           std::ranges::any_of(kFeatureExtensions, [&](const FeatureExtension& extension) {
             return extension.name == name && physical.emulation.emulates(extension.features);
           });
  };
  const std::span names = scratch.copy(info.ppEnabledExtensionNames, info.enabledExtensionCount);
  const auto end = std::remove_if(names.begin(), names.end(), is_emulated);
  info.ppEnabledExtensionNames = names.data();
  info.enabledExtensionCount = static_cast<uint32_t>(end - names.begin());
}

// Rejects what the layer does not report. The driver would accept a hidden feature, and the loader
// accepts every extension in the layer's manifest.
void check_device_request(const PhysicalDevice& physical, const VkDeviceCreateInfo& info) {
  const spvlower_set forced = physical.emulation.forced;
  for (const VkBaseInStructure& structure : iterate_chain(info.pNext)) {
    if (!has_dependent_features(structure, forced)) continue;
    throw VulkanError(
        VK_ERROR_FEATURE_NOT_PRESENT,
        std::format("vkCreateDevice: the structure with sType {} enables a feature that is "
                    "unavailable with force={}",
                    std::to_underlying(structure.sType),
                    format_feature_names(convert_from_public_set(forced))));
  }
  for (const std::string_view name :
       std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount)) {
    const bool is_controlled =
        is_dependent_extension(name, forced) ||
        std::ranges::contains(kFeatureExtensions, name, &FeatureExtension::name);
    if (!is_controlled || contains_extension(physical.reported_extensions, name)) continue;
    throw VulkanError(
        VK_ERROR_EXTENSION_NOT_PRESENT,
        std::format("vkCreateDevice: {} is unavailable with the layer's settings on this device",
                    name));
  }
}

VkResult create_device(Instance& instance, VkPhysicalDevice physical_handle,
                       const VkDeviceCreateInfo* input, const VkAllocationCallbacks* allocator,
                       VkDevice* handle) {
  const VkLayerDeviceLink link = take_layer_link<VkLayerDeviceCreateInfo>(
      input->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  const PhysicalDevice& physical = instance.get_physical_device(physical_handle);
  const Emulation& emulation = physical.emulation;
  check_device_request(physical, *input);

  ScratchArena scratch;
  VkDeviceCreateInfo info = *input;
  Features enabled = read_chain_features(input->pNext);
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  if (input->pEnabledFeatures != nullptr) {
    core.features = *input->pEnabledFeatures;
    enabled |= read_chain_features(&core);
    set_features(*iterate_chain(&core), emulation.features, VK_FALSE);
    info.pEnabledFeatures = &core.features;
  }
  info.pNext = remove_emulated_features(scratch, instance, physical_handle, input->pNext);
  remove_emulated_extensions(scratch, physical, info);

  auto device = std::make_unique<Device>();
  device->physical_device = &physical;
  device->emulation = emulation.restrict_to_enabled(enabled);
  device->fingerprint = compute_fingerprint(device->emulation, instance.settings);
  device->target = physical.create_target(device->emulation.features);
  const auto create_next = reinterpret_cast<PFN_vkCreateDevice>(
      link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
  const VkResult result = create_next(physical_handle, &info, allocator, handle);
  if (result != VK_SUCCESS) return result;

  device->handle = *handle;
  device->instance = &instance;
  device->next = load_commands(link.pfnNextGetDeviceProcAddr, *handle);
  if (instance.settings.log) {
    print_message(std::format("{}: emulating {}", physical.properties.deviceName,
                              format_feature_names(device->emulation.get_lowerings())));
  }
  Registry<Device>::add(std::move(device));
  return VK_SUCCESS;
}

void destroy_device(Device& device, VkDevice handle, const VkAllocationCallbacks* allocator) {
  // Abandoned recordings and leaked pipelines may still refer to destroyed pipeline layouts.
  device.tracked.command_buffers.clear();
  device.tracked.pipelines.clear();
  Registry<Device>::remove(handle)->next.DestroyDevice(handle, allocator);
}

}  // namespace

Hooks get_device_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_INSTANCE_HOOK(CreateDevice, create_device),
      SPVLOWER_DEVICE_HOOK(DestroyDevice, destroy_device),
  };
  return hooks;
}

}  // namespace spvlower::layer
