// Compiles a compute module on the first Vulkan device without running it, and prints the driver's
// statistics as NAME=VALUE lines. The module may use storage buffers at bindings 0 and 1.
// Usage: pipeline_statistics MODULE.spv
#include <vulkan/vulkan.h>

#include <array>
#include <format>
#include <print>
#include <stdexcept>
#include <vector>

#include "support/files.hpp"

namespace {

void check_result(VkResult result, const char* call) {
  if (result >= VK_SUCCESS) return;
  throw std::runtime_error(std::format("{} failed with VkResult {}", call, int{result}));
}

#define CALL(function, ...) check_result(function(__VA_ARGS__), #function)

// The device has no queue, because RADV's null device, which needs no GPU, has none.
VkDevice create_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  CALL(vkCreateInstance, &instance_info, nullptr, &instance);
  uint32_t device_count = 1;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  CALL(vkEnumeratePhysicalDevices, instance, &device_count, &physical_device);
  if (device_count == 0) throw std::runtime_error("the driver has no device");
  const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pipelineExecutableInfo = VK_TRUE};
  const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension};
  VkDevice device = VK_NULL_HANDLE;
  CALL(vkCreateDevice, physical_device, &info, nullptr, &device);
  return device;
}

VkPipelineLayout create_layout(VkDevice device) {
  const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
      {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
       {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
  const VkDescriptorSetLayoutCreateInfo set_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = bindings.size(),
      .pBindings = bindings.data()};
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  CALL(vkCreateDescriptorSetLayout, device, &set_info, nullptr, &set_layout);
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set_layout};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  CALL(vkCreatePipelineLayout, device, &info, nullptr, &layout);
  return layout;
}

VkPipeline create_pipeline(VkDevice device, const std::vector<uint32_t>& words) {
  const VkShaderModuleCreateInfo module_info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = sizeof(uint32_t) * words.size(),
                                             .pCode = words.data()};
  VkShaderModule module = VK_NULL_HANDLE;
  CALL(vkCreateShaderModule, device, &module_info, nullptr, &module);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = "main"},
      .layout = create_layout(device)};
  VkPipeline pipeline = VK_NULL_HANDLE;
  CALL(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  return pipeline;
}

void print_statistics(VkDevice device, VkPipeline pipeline) {
  const auto get_statistics = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR"));
  const VkPipelineExecutableInfoKHR executable{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  uint32_t count = 0;
  CALL(get_statistics, device, &executable, &count, nullptr);
  std::vector<VkPipelineExecutableStatisticKHR> statistics(
      count, {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  CALL(get_statistics, device, &executable, &count, statistics.data());
  for (const VkPipelineExecutableStatisticKHR& statistic : statistics) {
    if (statistic.format != VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR) continue;
    std::println("{}={}", std::string_view(statistic.name), statistic.value.u64);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::println(stderr, "usage: pipeline_statistics MODULE.spv");
    return 2;
  }
  const VkDevice device = create_device();
  print_statistics(device, create_pipeline(device, spvlower::test::read_words(argv[1])));
} catch (const std::exception& error) {
  std::println(stderr, "pipeline_statistics: {}", error.what());
  return 1;
}
