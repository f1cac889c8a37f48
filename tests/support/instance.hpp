#pragma once

#include <vulkan/vulkan.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace spvlower::test {

enum class Driver {
  kLavapipe,     // Supports every numeric type, so it runs the input modules.
  kSwiftShader,  // Supports 32-bit types only, and miscomputes or crashes on any other.
};

// Throws std::runtime_error if `result` is an error code.
void check_result(VkResult result, const char* command_name);

struct InstanceOptions {
  // The environment variable SPVLOWER_TEST_DRIVER overrides this with the path of a manifest.
  Driver driver = Driver::kSwiftShader;
  uint32_t api_version = VK_API_VERSION_1_3;
  std::vector<const char*> layers{};                 // The first is nearest to the application.
  std::map<std::string, std::string> environment{};  // Set during vkCreateInstance.
  const void* chain = nullptr;                       // Extends VkInstanceCreateInfo.
};

// A Vulkan instance and its first physical device. Records the layers' warnings and errors.
class Instance {
 public:
  explicit Instance(const InstanceOptions& options);
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  // One instance for each driver, without layers. Created on first use and never destroyed.
  static const Instance& get_shared(Driver driver);

  VkPhysicalDevice physical_device() const { return physical_device_; }

  template <class Command>
  Command get_command(const char* name) const {
    return reinterpret_cast<Command>(vkGetInstanceProcAddr(handle_, name));
  }

  std::vector<std::string> get_device_extensions() const;
  bool has_device_extension(const std::string& name) const;

  // Fills the property structures of `chain`, and returns the Vulkan 1.0 properties.
  VkPhysicalDeviceProperties get_properties(void* chain = nullptr) const;

  // Returns the recorded messages, and clears them.
  std::vector<std::string> take_messages();

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL
  record_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                 const VkDebugUtilsMessengerCallbackDataEXT* data, void* user_data);

  VkInstance handle_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

// The core feature structures as the physical device reports them, followed by `next`.
struct CoreFeatures {
  explicit CoreFeatures(const Instance& instance, void* next = nullptr);
  CoreFeatures(const CoreFeatures&) = delete;
  CoreFeatures& operator=(const CoreFeatures&) = delete;

  const void* chain() const { return &head; }

  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v11};
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v13};
};

// The size of a range, as the type of Vulkan's count parameters.
template <class Range>
uint32_t get_count(const Range& range) {
  return static_cast<uint32_t>(std::size(range));
}

}  // namespace spvlower::test
