#include "support/instance.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <list>
#include <stdexcept>
#include <utility>

#include "support/environment.hpp"

// The drivers leak memory while compiling. LeakSanitizer calls this for its suppressions.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libLLVM\nleak:libvulkan_lvp\nleak:libvk_swiftshader\n";
}

namespace spvlower::test {
namespace {

const char* get_driver_manifest(Driver driver) {
  if (const char* path = std::getenv("SPVLOWER_TEST_DRIVER")) return path;
  return driver == Driver::kLavapipe ? SPVLOWER_LAVAPIPE_ICD : SPVLOWER_SWIFTSHADER_ICD;
}

}  // namespace

void check_result(VkResult result, const char* command_name) {
  if (result < VK_SUCCESS) {
    throw std::runtime_error(
        std::format("{} failed with VkResult {}", command_name, std::to_underlying(result)));
  }
}

Instance::Instance(const InstanceOptions& options) {
  // The loader reads these for each new instance.
  std::list<ScopedEnvironmentVariable> variables;
  variables.emplace_back("VK_DRIVER_FILES", get_driver_manifest(options.driver));
  for (const auto& [name, value] : options.environment) variables.emplace_back(name, value);

  const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                    VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME};
  VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .pNext = options.chain,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = record_message,
      .pUserData = this};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = options.api_version};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = &messenger,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = get_count(options.layers),
                                  .ppEnabledLayerNames = options.layers.data(),
                                  .enabledExtensionCount = get_count(extensions),
                                  .ppEnabledExtensionNames = extensions};
  check_result(vkCreateInstance(&info, nullptr, &handle_), "vkCreateInstance");
  messenger.pNext = nullptr;
  get_command<PFN_vkCreateDebugUtilsMessengerEXT>("vkCreateDebugUtilsMessengerEXT")(
      handle_, &messenger, nullptr, &messenger_);
  uint32_t device_count = 1;
  check_result(vkEnumeratePhysicalDevices(handle_, &device_count, &physical_device_),
               "vkEnumeratePhysicalDevices");
}

Instance::~Instance() {
  get_command<PFN_vkDestroyDebugUtilsMessengerEXT>("vkDestroyDebugUtilsMessengerEXT")(
      handle_, messenger_, nullptr);
  vkDestroyInstance(handle_, nullptr);
}

const Instance& Instance::get_shared(Driver driver) {
  // Never destroyed: at exit the driver's static objects may be destroyed first.
  // lavapipe is loaded first, as it may require newer shared libraries than SwiftShader loads.
  static const Instance* const lavapipe = new Instance({.driver = Driver::kLavapipe});
  if (driver == Driver::kLavapipe) return *lavapipe;
  static const Instance* const swiftshader = new Instance({.driver = Driver::kSwiftShader});
  return *swiftshader;
}

VkBool32 Instance::record_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                  VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                  const VkDebugUtilsMessengerCallbackDataEXT* data,
                                  void* user_data) {
  // The loader warns about the environment variables that select layers and drivers.
  if (data->pMessageIdName != nullptr && data->pMessageIdName == std::string("Loader Message")) {
    return VK_FALSE;
  }
  Instance& instance = *static_cast<Instance*>(user_data);
  const std::lock_guard lock(instance.mutex_);
  instance.messages_.emplace_back(data->pMessage);
  return VK_FALSE;
}

std::vector<std::string> Instance::get_device_extensions() const {
  uint32_t extension_count = 0;
  vkEnumerateDeviceExtensionProperties(physical_device_, nullptr, &extension_count, nullptr);
  std::vector<VkExtensionProperties> extensions(extension_count);
  check_result(vkEnumerateDeviceExtensionProperties(physical_device_, nullptr, &extension_count,
                                                    extensions.data()),
               "vkEnumerateDeviceExtensionProperties");
  std::vector<std::string> names;
  names.reserve(extensions.size());
  for (const auto& extension : extensions) names.emplace_back(extension.extensionName);
  return names;
}

bool Instance::has_device_extension(const std::string& name) const {
  return std::ranges::contains(get_device_extensions(), name);
}

VkPhysicalDeviceProperties Instance::get_properties(void* chain) const {
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, chain};
  vkGetPhysicalDeviceProperties2(physical_device_, &properties);
  return properties.properties;
}

std::vector<std::string> Instance::take_messages() {
  const std::lock_guard lock(mutex_);
  return std::exchange(messages_, {});
}

CoreFeatures::CoreFeatures(const Instance& instance, void* next) {
  v11.pNext = next;
  vkGetPhysicalDeviceFeatures2(instance.physical_device(), &head);
  // On SwiftShader these cannot be enabled together with robustBufferAccess.
  v12.descriptorBindingUniformBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
  v12.descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;
}

}  // namespace spvlower::test
