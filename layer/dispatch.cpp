#include "layer/dispatch.hpp"

#include <algorithm>
#include <span>
#include <string_view>

namespace spvlower::layer {
namespace {

bool is_extension_enabled(const VkInstanceCreateInfo& info, std::string_view extension) {
  const std::span names(info.ppEnabledExtensionNames, info.enabledExtensionCount);
  return std::ranges::any_of(names, [&](const char* name) { return name == extension; });
}

template <class Command>
void assign_command(Command& command, PFN_vkVoidFunction address) {
  if (address != nullptr) command = reinterpret_cast<Command>(address);
}

}  // namespace

uint32_t get_requested_version(const VkInstanceCreateInfo& info) {
  const uint32_t version = info.pApplicationInfo ? info.pApplicationInfo->apiVersion : 0;
  return std::max(version, VK_API_VERSION_1_0);
}

InstanceCommands load_commands(PFN_vkGetInstanceProcAddr get_address, VkInstance instance,
                               const VkInstanceCreateInfo& info) {
  InstanceCommands next{get_address};
#define LOAD(name) assign_command(next.name, get_address(instance, "vk" #name));
#define LOAD_KHR(name) assign_command(next.name, get_address(instance, "vk" #name "KHR"));
  SPVLOWER_INSTANCE_COMMANDS(LOAD)
  SPVLOWER_INSTANCE_COMMANDS_1_1(LOAD)
  next.supports_properties2 = get_requested_version(info) >= VK_API_VERSION_1_1;
  if (is_extension_enabled(info, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)) {
    SPVLOWER_INSTANCE_COMMANDS_1_1(LOAD_KHR)
    next.supports_properties2 = true;
  }
  if (is_extension_enabled(info, VK_EXT_DEBUG_UTILS_EXTENSION_NAME)) {
    LOAD(SubmitDebugUtilsMessageEXT)
  }
  return next;
}

DeviceCommands load_commands(PFN_vkGetDeviceProcAddr get_address, VkDevice device) {
  DeviceCommands next{get_address};
  // The KHR name takes precedence, as some layers return core commands that the device's version
  // lacks.
#define LOAD_EITHER(scope, name)                              \
  assign_command(next.name, get_address(device, "vk" #name)); \
  assign_command(next.name, get_address(device, "vk" #name "KHR"));
  SPVLOWER_DEVICE_COMMANDS(LOAD_EITHER)
  return next;
}

}  // namespace spvlower::layer
