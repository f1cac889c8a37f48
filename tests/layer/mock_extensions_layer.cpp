// A layer for the tests that implements the identifier and key queries of
// VK_EXT_shader_module_identifier and VK_KHR_pipeline_binary as hashes of the code that it
// receives. It supports one instance and one device at a time, of one driver.
#include <vulkan/vk_layer.h>

#include <cstring>
#include <functional>
#include <map>
#include <string_view>

#include "layer/chain.hpp"
#include "layer/newer_vulkan.hpp"

namespace {

namespace newer = spvlower::layer::newer;
using spvlower::layer::find_in_chain;
using spvlower::layer::take_layer_link;

PFN_vkGetInstanceProcAddr next_get_instance_address;
PFN_vkGetDeviceProcAddr next_get_device_address;
PFN_vkGetPhysicalDeviceProperties next_get_properties;
VkInstance last_instance;
VkPhysicalDeviceProperties driver_properties;
std::map<VkShaderModule, size_t> module_hashes;

#define NEXT_INSTANCE(instance, name) \
  reinterpret_cast<PFN_##name>(next_get_instance_address(instance, #name))
#define NEXT_DEVICE(device, name) \
  reinterpret_cast<PFN_##name>(next_get_device_address(device, #name))

size_t hash_code(const VkShaderModuleCreateInfo& info) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(info.pCode), info.codeSize});
}

// Returns the size of the key.
uint32_t write_key(size_t hash, uint8_t* key) {
  std::memcpy(key, &hash, sizeof hash);
  return sizeof hash;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  next_get_instance_address = take_layer_link<VkLayerInstanceCreateInfo>(
                                  info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                                  .pfnNextGetInstanceProcAddr;
  const VkResult result = NEXT_INSTANCE(nullptr, vkCreateInstance)(info, allocator, instance);
  last_instance = *instance;
  // Later, the loader would return the top of the layer chain for this command.
  next_get_properties = NEXT_INSTANCE(*instance, vkGetPhysicalDeviceProperties);
  return result;
}

VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  next_get_device_address = take_layer_link<VkLayerDeviceCreateInfo>(
                                info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                                .pfnNextGetDeviceProcAddr;
  next_get_properties(physical_device, &driver_properties);
  return NEXT_INSTANCE(last_instance, vkCreateDevice)(physical_device, info, allocator, device);
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  const VkResult result =
      NEXT_DEVICE(device, vkCreateShaderModule)(device, info, allocator, module);
  module_hashes[*module] = hash_code(*info);
  return result;
}

// A driver ignores incompatible data, which a test could not observe.
VkResult create_cache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkPipelineCache* cache) {
  const auto* header = static_cast<const VkPipelineCacheHeaderVersionOne*>(info->pInitialData);
  if (info->initialDataSize > 0 &&
      std::memcmp(header->pipelineCacheUUID, driver_properties.pipelineCacheUUID, VK_UUID_SIZE) !=
          0) {
    return VK_ERROR_UNKNOWN;
  }
  return NEXT_DEVICE(device, vkCreatePipelineCache)(device, info, allocator, cache);
}

void get_module_identifier(VkDevice /*device*/, VkShaderModule module,
                           VkShaderModuleIdentifierEXT* identifier) {
  identifier->identifierSize = write_key(module_hashes[module], identifier->identifier);
}

void get_code_identifier(VkDevice /*device*/, const VkShaderModuleCreateInfo* info,
                         VkShaderModuleIdentifierEXT* identifier) {
  identifier->identifierSize = write_key(hash_code(*info), identifier->identifier);
}

// Supports the global key, and compute pipelines with chained code.
VkResult get_pipeline_key(VkDevice /*device*/, const newer::PipelineCreateInfo* info,
                          newer::PipelineBinaryKey* key) {
  size_t hash = 1;
  if (info != nullptr) {
    const void* chain = static_cast<const VkComputePipelineCreateInfo*>(info->pNext)->stage.pNext;
    hash = hash_code(*find_in_chain<VkShaderModuleCreateInfo>(
        chain, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO));
  }
  key->keySize = write_key(hash, key->key);
  return VK_SUCCESS;
}

PFN_vkVoidFunction get_device_address(VkDevice device, const char* name);
PFN_vkVoidFunction get_instance_address(VkInstance instance, const char* name);

PFN_vkVoidFunction find_hook(std::string_view name) {
#define HOOK(command, function) \
  if (name == #command) return reinterpret_cast<PFN_vkVoidFunction>(function)
  HOOK(vkGetInstanceProcAddr, get_instance_address);
  HOOK(vkGetDeviceProcAddr, get_device_address);
  HOOK(vkCreateInstance, create_instance);
  HOOK(vkCreateDevice, create_device);
  HOOK(vkCreateShaderModule, create_module);
  HOOK(vkCreatePipelineCache, create_cache);
  HOOK(vkGetShaderModuleIdentifierEXT, get_module_identifier);
  HOOK(vkGetShaderModuleCreateInfoIdentifierEXT, get_code_identifier);
  HOOK(vkGetPipelineKeyKHR, get_pipeline_key);
  return nullptr;
}

PFN_vkVoidFunction get_device_address(VkDevice device, const char* name) {
  const PFN_vkVoidFunction hook = find_hook(name);
  return hook != nullptr ? hook : next_get_device_address(device, name);
}

PFN_vkVoidFunction get_instance_address(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction hook = find_hook(name);
  return hook != nullptr ? hook : next_get_instance_address(instance, name);
}

}  // namespace

extern "C" VkResult spvlower_negotiate_mock_interface(VkNegotiateLayerInterface* negotiation) {
  negotiation->loaderLayerInterfaceVersion = 2;
  negotiation->pfnGetInstanceProcAddr = get_instance_address;
  negotiation->pfnGetDeviceProcAddr = get_device_address;
  negotiation->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
