#include "compute.hpp"

#include <vulkan/vulkan.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <ranges>
#include <stdexcept>

namespace example {
namespace {

void check_result(VkResult result, const char* call) {
  if (result >= VK_SUCCESS) return;
  throw std::runtime_error(std::format("{} failed with VkResult {}", call, int{result}));
}

#define CALL(function, ...) check_result(function(__VA_ARGS__), #function)

// Creates a child object of `context.device`, which the context destroys.
#define CREATE(context, Type, info) \
  (context).create<Vk##Type>(vkCreate##Type, vkDestroy##Type, info, "vkCreate" #Type)

struct Context {
  ~Context() {
    for (const auto& destroy : destructors | std::views::reverse) destroy();
    if (device != VK_NULL_HANDLE) vkDestroyDevice(device, nullptr);
    if (instance != VK_NULL_HANDLE) vkDestroyInstance(instance, nullptr);
  }

  template <class Handle>
  Handle create(auto create_object, auto destroy_object, const auto& info, const char* call) {
    Handle handle = VK_NULL_HANDLE;
    check_result(create_object(device, &info, nullptr, &handle), call);
    destructors.emplace_back([=, this] { destroy_object(device, handle, nullptr); });
    return handle;
  }

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::vector<std::function<void()>> destructors;
};

// Creates the driver's first device with all of its Vulkan 1.0 features enabled.
DeviceInfo create_device(Context& context, const char* driver_manifest) {
  setenv("VK_DRIVER_FILES", driver_manifest, 1);  // The loader reads this for each instance.
  const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  CALL(vkCreateInstance, &instance_info, nullptr, &context.instance);
  uint32_t device_count = 1;
  CALL(vkEnumeratePhysicalDevices, context.instance, &device_count, &context.physical_device);
  if (device_count == 0) throw std::runtime_error(std::format("{} has no device", driver_manifest));

  VkPhysicalDeviceFeatures features;
  vkGetPhysicalDeviceFeatures(context.physical_device, &features);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue_info,
                                       .pEnabledFeatures = &features};
  CALL(vkCreateDevice, context.physical_device, &device_info, nullptr, &context.device);

  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(context.physical_device, &properties);
  return {properties.deviceName, features.shaderInt64 == VK_TRUE};
}

// Binds host-coherent memory to `buffer`, and returns its mapping.
const void* bind_host_memory(Context& context, VkBuffer buffer) {
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(context.device, buffer, &requirements);
  VkPhysicalDeviceMemoryProperties properties;
  vkGetPhysicalDeviceMemoryProperties(context.physical_device, &properties);
  // Vulkan guarantees a host-coherent type for every buffer.
  uint32_t type = 0;
  while ((requirements.memoryTypeBits >> type & 1) == 0 ||
         (properties.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0) {
    ++type;
  }
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = requirements.size,
                                  .memoryTypeIndex = type};
  const auto memory =
      context.create<VkDeviceMemory>(vkAllocateMemory, vkFreeMemory, info, "vkAllocateMemory");
  CALL(vkBindBufferMemory, context.device, buffer, memory, 0);
  void* mapping = nullptr;
  CALL(vkMapMemory, context.device, memory, 0, VK_WHOLE_SIZE, 0, &mapping);
  return mapping;
}

VkDescriptorSet create_descriptor_set(Context& context, VkDescriptorSetLayout layout,
                                      VkBuffer buffer) {
  const VkDescriptorPoolSize pool_size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &pool_size};
  const VkDescriptorSetAllocateInfo set_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = CREATE(context, DescriptorPool, pool_info),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  CALL(vkAllocateDescriptorSets, context.device, &set_info, &set);
  const VkDescriptorBufferInfo buffer_info{buffer, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                   .pBufferInfo = &buffer_info};
  vkUpdateDescriptorSets(context.device, 1, &write, 0, nullptr);
  return set;
}

VkPipeline create_pipeline(Context& context, VkPipelineLayout layout,
                           std::span<const uint32_t> module) {
  const VkShaderModuleCreateInfo module_info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = module.size_bytes(),
                                             .pCode = module.data()};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = CREATE(context, ShaderModule, module_info),
                .pName = "main"},
      .layout = layout};
  const auto create_one = [](VkDevice device, auto... arguments) {
    return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, arguments...);
  };
  return context.create<VkPipeline>(create_one, vkDestroyPipeline, info,
                                    "vkCreateComputePipelines");
}

VkCommandBuffer begin_commands(Context& context) {
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = CREATE(context, CommandPool, pool_info),
                                         .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  CALL(vkAllocateCommandBuffers, context.device, &info, &commands);
  const VkCommandBufferBeginInfo begin_info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CALL(vkBeginCommandBuffer, commands, &begin_info);
  return commands;
}

// Returns when the shader's writes are visible to the host.
void submit_commands(const Context& context, VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &barrier, 0, nullptr, 0, nullptr);
  CALL(vkEndCommandBuffer, commands);
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(context.device, 0, 0, &queue);
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  CALL(vkQueueSubmit, queue, 1, &info, VK_NULL_HANDLE);
  CALL(vkQueueWaitIdle, queue);
}

}  // namespace

std::vector<uint32_t> read_module(const char* path) {
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(words.data()),
                 static_cast<std::streamsize>(std::span(words).size_bytes()))) {
    throw std::runtime_error(std::format("cannot read {}", path));
  }
  return words;
}

DeviceInfo run_compute(const Dispatch& dispatch, std::span<std::byte> output) {
  Context context;
  DeviceInfo device_info = create_device(context, dispatch.driver_manifest);

  const VkBufferCreateInfo buffer_info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .size = output.size(),
                                       .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  const VkBuffer buffer = CREATE(context, Buffer, buffer_info);
  const void* mapping = bind_host_memory(context, buffer);

  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                             VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo set_layout_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = 1,
      .pBindings = &binding};
  const VkDescriptorSetLayout set_layout = CREATE(context, DescriptorSetLayout, set_layout_info);
  const VkPipelineLayoutCreateInfo layout_info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = 1,
      .pSetLayouts = &set_layout};
  const VkPipelineLayout layout = CREATE(context, PipelineLayout, layout_info);
  const VkDescriptorSet set = create_descriptor_set(context, set_layout, buffer);
  const VkPipeline pipeline = create_pipeline(context, layout, dispatch.module);

  const VkCommandBuffer commands = begin_commands(context);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
  vkCmdDispatch(commands, dispatch.group_count_x, dispatch.group_count_y, 1);
  submit_commands(context, commands);
  std::memcpy(output.data(), mapping, output.size());
  return device_info;
}

}  // namespace example
