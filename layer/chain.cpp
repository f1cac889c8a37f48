#include "layer/chain.hpp"

#include <utility>

#include "layer/newer_vulkan.hpp"

namespace spvlower::layer {
namespace {

struct OneWord {
  VkBaseInStructure header;
  uint32_t value;
};

struct CountAndArray {
  VkBaseInStructure header;
  uint32_t count;
  const void* array;
};

constexpr std::pair<VkStructureType, size_t> kStructureSizes[] = {
    // These extend VkDeviceCreateInfo.
    {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, sizeof(VkLayerDeviceCreateInfo)},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, sizeof(VkPhysicalDeviceFeatures2)},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
     sizeof(VkPhysicalDeviceVulkan11Features)},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
     sizeof(VkPhysicalDeviceVulkan12Features)},
    {VK_STRUCTURE_TYPE_DEVICE_DEVICE_MEMORY_REPORT_CREATE_INFO_EXT,
     sizeof(VkDeviceDeviceMemoryReportCreateInfoEXT)},
    {VK_STRUCTURE_TYPE_DEVICE_DIAGNOSTICS_CONFIG_CREATE_INFO_NV, sizeof(OneWord)},
    {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO, sizeof(CountAndArray)},
    {VK_STRUCTURE_TYPE_DEVICE_MEMORY_OVERALLOCATION_CREATE_INFO_AMD, sizeof(OneWord)},
    {VK_STRUCTURE_TYPE_DEVICE_PRIVATE_DATA_CREATE_INFO, sizeof(OneWord)},
    {newer::kExternalComputeQueueDeviceInfo, sizeof(OneWord)},
    {newer::kPipelineBinaryCacheControl, sizeof(OneWord)},
    {newer::kShaderCoreControlInfo, sizeof(OneWord)},
    // These extend VkPipelineShaderStageCreateInfo.
    {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, sizeof(VkShaderModuleCreateInfo)},
    {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, sizeof(VkDebugUtilsObjectNameInfoEXT)},
    {VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
     sizeof(VkPipelineRobustnessCreateInfoEXT)},
    {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT,
     sizeof(CountAndArray)},
    {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, sizeof(OneWord)},
    {VK_STRUCTURE_TYPE_SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT,
     sizeof(VkShaderModuleValidationCacheCreateInfoEXT)},
    {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, sizeof(VkValidationFeaturesEXT)},
    {newer::kDescriptorMappingInfo, sizeof(CountAndArray)},
};

}  // namespace

size_t get_structure_size(VkStructureType type) {
  for (const auto& [known_type, size] : kStructureSizes) {
    if (known_type == type) return size;
  }
  return 0;
}

void* copy_chain(ScratchArena& scratch, const void* chain, const void* last,
                 const std::function<size_t(VkStructureType)>& get_size) {
  VkBaseOutStructure head{};
  VkBaseOutStructure* tail = &head;
  for (const VkBaseInStructure& link : iterate_chain(chain)) {
    if (const size_t size = get_size(link.sType); size != 0) {
      std::byte* copy = scratch.copy(reinterpret_cast<const std::byte*>(&link), size).data();
      tail->pNext = reinterpret_cast<VkBaseOutStructure*>(copy);
      tail = tail->pNext;
    }
    tail->pNext = reinterpret_cast<VkBaseOutStructure*>(const_cast<VkBaseInStructure*>(link.pNext));
    if (&link == last) break;
  }
  return head.pNext;
}

}  // namespace spvlower::layer
