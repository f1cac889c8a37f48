// The layer's entry points for the Vulkan loader.
#include "layer/hooks/hook.hpp"

#ifdef _WIN32
#define SPVLOWER_LAYER_EXPORT __declspec(dllexport)
#else
#define SPVLOWER_LAYER_EXPORT __attribute__((visibility("default")))
#endif

namespace spvlower::layer {
namespace {

// A device is intercepted only by the groups of hooks that its emulated features require.
struct HookGroup {
  Hooks (*get_hooks)();
  bool (*is_required)(const Device&);
};

template <Features kFeatures = ~Features{0}>
bool emulates_any(const Device& device) {
  return device.emulation.emulates(kFeatures);
}

template <Features kFeatures>
bool pads_any(const Device& device) {
  return device.pads(kFeatures);
}

bool has_modified_cache_uuid(const Device& device) {
  return device.physical_device->emulation.features != 0;
}

constexpr HookGroup kHookGroups[] = {
    {get_shader_module_hooks, emulates_any<>},
    {get_shader_object_hooks, emulates_any<>},
    {get_pipeline_hooks, emulates_any<>},
    {get_pipeline_binary_hooks, emulates_any<>},
    {get_pipeline_cache_hooks, has_modified_cache_uuid},
    {get_vertex_input_hooks, emulates_any<kInt64 | kFloat64>},
    {get_buffer_hooks, pads_any<kBufferFeatures>},
    {get_descriptor_hooks, pads_any<kBufferFeatures>},
    {get_update_template_hooks, pads_any<kBufferFeatures>},
    {get_descriptor_pool_hooks, pads_any<kStorageBufferFeatures>},
    {get_command_buffer_hooks, pads_any<kStorageBufferFeatures>},
    {get_pipeline_layout_hooks, pads_any<kStorageBufferFeatures | kPushConstantFeatures>},
    {get_push_constant_hooks, pads_any<kPushConstantFeatures>},
};

PFN_vkVoidFunction find_hook(Hooks hooks, std::string_view name) {
  for (const Hook& hook : hooks) {
    if (!name.starts_with(hook.name)) continue;
    const std::string_view suffix = name.substr(hook.name.size());
    if (suffix.empty() || suffix == "KHR") return hook.function;
  }
  return nullptr;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_address(VkDevice handle, const char* name);

// Searches every group if `device` is null.
PFN_vkVoidFunction find_device_hook(std::string_view name, const Device* device) {
  if (name == "vkGetDeviceProcAddr") {
    return reinterpret_cast<PFN_vkVoidFunction>(get_device_address);
  }
  for (const HookGroup& group : kHookGroups) {
    if (device != nullptr && !group.is_required(*device)) continue;
    if (const PFN_vkVoidFunction hook = find_hook(group.get_hooks(), name)) return hook;
  }
  return find_hook(get_device_hooks(), name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_address(VkDevice handle, const char* name) {
  const Device& device = Registry<Device>::find(handle);
  const PFN_vkVoidFunction next = device.next.GetDeviceProcAddr(handle, name);
  const PFN_vkVoidFunction hook = find_device_hook(name, &device);
  return next != nullptr && hook != nullptr ? hook : next;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_address(VkInstance handle, const char* name) {
  if (name == std::string_view("vkGetInstanceProcAddr")) {
    return reinterpret_cast<PFN_vkVoidFunction>(get_instance_address);
  }
  if (name == std::string_view("vkCreateInstance")) {
    return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
  }
  PFN_vkVoidFunction hook = find_hook(get_instance_hooks(), name);
  if (hook == nullptr) hook = find_hook(get_device_hooks(), name);
  if (hook != nullptr || handle == VK_NULL_HANDLE) return hook;

  hook = find_hook(get_query_hooks(), name);
  if (hook == nullptr) hook = find_device_hook(name, nullptr);
  const Instance& instance = Registry<Instance>::find(handle);
  const PFN_vkVoidFunction next = instance.next.GetInstanceProcAddr(handle, name);
  return next != nullptr && hook != nullptr ? hook : next;
}

}  // namespace
}  // namespace spvlower::layer

extern "C" SPVLOWER_LAYER_EXPORT VKAPI_ATTR VkResult VKAPI_CALL
spvlower_negotiate_layer_interface(VkNegotiateLayerInterface* negotiation) {
  constexpr uint32_t kInterfaceVersion = 2;
  if (negotiation->loaderLayerInterfaceVersion < kInterfaceVersion) {
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  negotiation->loaderLayerInterfaceVersion = kInterfaceVersion;
  negotiation->pfnGetInstanceProcAddr = spvlower::layer::get_instance_address;
  negotiation->pfnGetDeviceProcAddr = spvlower::layer::get_device_address;
  negotiation->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
