// Declarations that are newer than Vulkan 1.3.239, the oldest supported headers.
#pragma once

#include <vulkan/vulkan_core.h>

namespace spvlower::layer::newer {

constexpr VkStructureType make_structure_type(int value) {
  return static_cast<VkStructureType>(value);
}

constexpr auto kBfloat16Features = make_structure_type(1000141000);
constexpr auto kBufferUsageFlags2 = make_structure_type(1000470006);
constexpr auto kCooperativeMatrixFeatures = make_structure_type(1000506000);
constexpr auto kCooperativeVectorFeatures = make_structure_type(1000491000);
constexpr auto kDescriptorMappingInfo = make_structure_type(1000135006);
constexpr auto kExpectAssumeFeatures = make_structure_type(1000544000);
constexpr auto kExternalComputeQueueDeviceInfo = make_structure_type(1000556000);
constexpr auto kFloat16VectorAtomicFeatures = make_structure_type(1000563000);
constexpr auto kFloat8Features = make_structure_type(1000567000);
constexpr auto kLayerSettingsCreateInfo = make_structure_type(1000496000);
constexpr auto kPipelineBinaryCacheControl = make_structure_type(1000483008);
constexpr auto kPipelineBinaryInfo = make_structure_type(1000483002);
constexpr auto kPipelineCreateFlags2 = make_structure_type(1000470005);
constexpr auto kReplicatedCompositesFeatures = make_structure_type(1000564000);
constexpr auto kShaderCoreControlInfo = make_structure_type(1000417000);
constexpr auto kShaderCreateInfo = make_structure_type(1000482002);
constexpr auto kShaderObjectProperties = make_structure_type(1000482001);

constexpr VkFlags64 kPipelineCaptureDataBit = 0x80000000;
constexpr VkFlags64 kPipelineDescriptorHeapBit = 0x1000000000;
constexpr VkFlags64 kPipelineIndirectBindableBit = 0x4000000000;

constexpr auto kFormatA1B5G5R5 = static_cast<VkFormat>(1000470000);
constexpr auto kFormatA8 = static_cast<VkFormat>(1000470001);

// VK_EXT_descriptor_heap

struct DeviceAddressRange {
  VkDeviceAddress address;
  VkDeviceSize size;
};

struct HostAddressRange {
  void* address;
  size_t size;
};

struct ResourceDescriptorInfo {
  VkStructureType sType;
  const void* pNext;
  VkDescriptorType type;
  const DeviceAddressRange* pAddressRange;  // The member of a union that buffers use.
};

using PFN_vkWriteResourceDescriptorsEXT = VkResult(VKAPI_PTR*)(VkDevice, uint32_t,
                                                               const ResourceDescriptorInfo*,
                                                               const HostAddressRange*);

// Draws and dispatches whose parameters the layer does not read

using CommandWithInfo = void(VKAPI_PTR*)(VkCommandBuffer, const void*);
using PFN_vkCmdDispatchIndirect2 = CommandWithInfo;
using PFN_vkCmdDispatchTileQCOM = CommandWithInfo;
using PFN_vkCmdDrawIndexedIndirect2 = CommandWithInfo;
using PFN_vkCmdDrawIndexedIndirectCount2 = CommandWithInfo;
using PFN_vkCmdDrawIndirect2 = CommandWithInfo;
using PFN_vkCmdDrawIndirectCount2 = CommandWithInfo;
using PFN_vkCmdDrawMeshTasksIndirect2EXT = CommandWithInfo;
using PFN_vkCmdDrawMeshTasksIndirectCount2EXT = CommandWithInfo;

// VK_EXT_device_generated_commands

// The first members of the structure.
struct GeneratedCommandsInfo {
  VkStructureType sType;
  const void* pNext;
  VkShaderStageFlags shaderStages;
};

using PFN_vkCmdExecuteGeneratedCommandsEXT = void(VKAPI_PTR*)(VkCommandBuffer, VkBool32,
                                                              const GeneratedCommandsInfo*);
using PFN_vkCmdPreprocessGeneratedCommandsEXT = void(VKAPI_PTR*)(VkCommandBuffer,
                                                                 const GeneratedCommandsInfo*,
                                                                 VkCommandBuffer);

// VK_KHR_pipeline_binary

constexpr auto kPipelineBinaryMissing = static_cast<VkResult>(1000483000);

struct PipelineBinaryKey {
  VkStructureType sType;
  void* pNext;
  uint32_t keySize;
  uint8_t key[32];
};

struct PipelineCreateInfo {
  VkStructureType sType;
  const void* pNext;
};

struct PipelineBinaryInfo {
  VkStructureType sType;
  const void* pNext;
  uint32_t binaryCount;
  const void* pPipelineBinaries;
};

struct PipelineBinaryCreateInfo {
  VkStructureType sType;
  const void* pNext;
  const void* pKeysAndDataInfo;
  VkPipeline pipeline;
  const PipelineCreateInfo* pPipelineCreateInfo;
};

using PFN_vkGetPipelineKeyKHR = VkResult(VKAPI_PTR*)(VkDevice, const PipelineCreateInfo*,
                                                     PipelineBinaryKey*);
using PFN_vkCreatePipelineBinariesKHR = VkResult(VKAPI_PTR*)(VkDevice,
                                                             const PipelineBinaryCreateInfo*,
                                                             const VkAllocationCallbacks*, void*);

// VK_EXT_layer_settings

constexpr uint32_t kSettingTypeBool32 = 0;
constexpr uint32_t kSettingTypeString = 7;

struct LayerSetting {
  const char* pLayerName;
  const char* pSettingName;
  uint32_t type;
  uint32_t valueCount;
  const void* pValues;
};

struct LayerSettingsCreateInfo {
  VkStructureType sType;
  const void* pNext;
  uint32_t settingCount;
  const LayerSetting* pSettings;
};

// VK_EXT_shader_object

constexpr uint32_t kShaderCodeTypeBinary = 0;
constexpr uint32_t kShaderCodeTypeSpirv = 1;
constexpr auto kIncompatibleShaderBinary = static_cast<VkResult>(1000482000);

struct ShaderObjectProperties {
  VkStructureType sType;
  void* pNext;
  uint8_t shaderBinaryUUID[VK_UUID_SIZE];
  uint32_t shaderBinaryVersion;
};

VK_DEFINE_NON_DISPATCHABLE_HANDLE(Shader)

struct ShaderCreateInfo {
  VkStructureType sType;
  const void* pNext;
  VkFlags flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags nextStage;
  uint32_t codeType;
  size_t codeSize;
  const void* pCode;
  const char* pName;
  uint32_t setLayoutCount;
  const VkDescriptorSetLayout* pSetLayouts;
  uint32_t pushConstantRangeCount;
  const VkPushConstantRange* pPushConstantRanges;
  const VkSpecializationInfo* pSpecializationInfo;
};

using PFN_vkCreateShadersEXT = VkResult(VKAPI_PTR*)(VkDevice, uint32_t, const ShaderCreateInfo*,
                                                    const VkAllocationCallbacks*, Shader*);
using PFN_vkGetShaderBinaryDataEXT = VkResult(VKAPI_PTR*)(VkDevice, Shader, size_t*, void*);
using PFN_vkCmdBindShadersEXT = void(VKAPI_PTR*)(VkCommandBuffer, uint32_t,
                                                 const VkShaderStageFlagBits*, const Shader*);

// VK_KHR_maintenance5

struct BufferUsageFlags2 {
  VkStructureType sType;
  const void* pNext;
  VkFlags64 usage;
};

struct PipelineCreateFlags2 {
  VkStructureType sType;
  const void* pNext;
  VkFlags64 flags;
};

// VK_KHR_maintenance6

struct BindDescriptorSetsInfo {
  VkStructureType sType;
  const void* pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  uint32_t firstSet;
  uint32_t descriptorSetCount;
  const VkDescriptorSet* pDescriptorSets;
  uint32_t dynamicOffsetCount;
  const uint32_t* pDynamicOffsets;
};

struct PushConstantsInfo {
  VkStructureType sType;
  const void* pNext;
  VkPipelineLayout layout;
  VkShaderStageFlags stageFlags;
  uint32_t offset;
  uint32_t size;
  const void* pValues;
};

struct PushDescriptorSetInfo {
  VkStructureType sType;
  const void* pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  uint32_t set;
  uint32_t descriptorWriteCount;
  const VkWriteDescriptorSet* pDescriptorWrites;
};

struct PushDescriptorSetWithTemplateInfo {
  VkStructureType sType;
  const void* pNext;
  VkDescriptorUpdateTemplate descriptorUpdateTemplate;
  VkPipelineLayout layout;
  uint32_t set;
  const void* pData;
};

using PFN_vkCmdBindDescriptorSets2 = void(VKAPI_PTR*)(VkCommandBuffer,
                                                      const BindDescriptorSetsInfo*);
using PFN_vkCmdPushConstants2 = void(VKAPI_PTR*)(VkCommandBuffer, const PushConstantsInfo*);
using PFN_vkCmdPushDescriptorSet2 = void(VKAPI_PTR*)(VkCommandBuffer, const PushDescriptorSetInfo*);
using PFN_vkCmdPushDescriptorSetWithTemplate2 =
    void(VKAPI_PTR*)(VkCommandBuffer, const PushDescriptorSetWithTemplateInfo*);

// Vulkan 1.4

constexpr auto kVulkan14Features = make_structure_type(55);
constexpr size_t kShaderExpectAssumeOffset = sizeof(VkBaseInStructure) + 4 * sizeof(VkBool32);

using PFN_vkCmdPushDescriptorSet = PFN_vkCmdPushDescriptorSetKHR;
using PFN_vkCmdPushDescriptorSetWithTemplate = PFN_vkCmdPushDescriptorSetWithTemplateKHR;

#ifdef VK_VERSION_1_4
static_assert(kCooperativeMatrixFeatures ==
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR);
static_assert(kLayerSettingsCreateInfo == VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT);
static_assert(kPipelineCreateFlags2 == VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
static_assert(sizeof(BindDescriptorSetsInfo) == sizeof(VkBindDescriptorSetsInfo));
static_assert(sizeof(PipelineBinaryKey) == sizeof(VkPipelineBinaryKeyKHR));
static_assert(sizeof(PipelineBinaryCreateInfo) == sizeof(VkPipelineBinaryCreateInfoKHR));
static_assert(kVulkan14Features == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES);
static_assert(kShaderExpectAssumeOffset ==
              offsetof(VkPhysicalDeviceVulkan14Features, shaderExpectAssume));
static_assert(sizeof(LayerSetting) == sizeof(VkLayerSettingEXT));
static_assert(sizeof(ShaderCreateInfo) == sizeof(VkShaderCreateInfoEXT));
static_assert(sizeof(PushConstantsInfo) == sizeof(VkPushConstantsInfo));
static_assert(sizeof(PushDescriptorSetInfo) == sizeof(VkPushDescriptorSetInfo));
static_assert(sizeof(PushDescriptorSetWithTemplateInfo) ==
              sizeof(VkPushDescriptorSetWithTemplateInfo));
#endif

}  // namespace spvlower::layer::newer
