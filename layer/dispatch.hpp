// Dispatch tables: the next layer's implementations of the commands that this layer calls.
#pragma once

#include <vulkan/vulkan_core.h>

#include "layer/newer_vulkan.hpp"

// Promoted commands are listed by their core names.
#define SPVLOWER_INSTANCE_COMMANDS(X)   \
  X(CreateDevice)                       \
  X(DestroyInstance)                    \
  X(EnumerateDeviceExtensionProperties) \
  X(GetPhysicalDeviceFeatures)          \
  X(GetPhysicalDeviceFormatProperties)  \
  X(GetPhysicalDeviceProperties)

#define SPVLOWER_INSTANCE_COMMANDS_1_1(X) \
  X(GetPhysicalDeviceFeatures2)           \
  X(GetPhysicalDeviceFormatProperties2)   \
  X(GetPhysicalDeviceProperties2)

#define SPVLOWER_DRAW_COMMANDS(X)             \
  X(, CmdDraw)                                \
  X(, CmdDrawClusterHUAWEI)                   \
  X(, CmdDrawClusterIndirectHUAWEI)           \
  X(, CmdDrawIndexed)                         \
  X(, CmdDrawIndexedIndirect)                 \
  X(newer, CmdDrawIndexedIndirect2)           \
  X(, CmdDrawIndexedIndirectCount)            \
  X(newer, CmdDrawIndexedIndirectCount2)      \
  X(, CmdDrawIndexedIndirectCountAMD)         \
  X(, CmdDrawIndirect)                        \
  X(newer, CmdDrawIndirect2)                  \
  X(, CmdDrawIndirectByteCountEXT)            \
  X(, CmdDrawIndirectCount)                   \
  X(newer, CmdDrawIndirectCount2)             \
  X(, CmdDrawIndirectCountAMD)                \
  X(, CmdDrawMeshTasksEXT)                    \
  X(newer, CmdDrawMeshTasksIndirect2EXT)      \
  X(newer, CmdDrawMeshTasksIndirectCount2EXT) \
  X(, CmdDrawMeshTasksIndirectCountEXT)       \
  X(, CmdDrawMeshTasksIndirectCountNV)        \
  X(, CmdDrawMeshTasksIndirectEXT)            \
  X(, CmdDrawMeshTasksIndirectNV)             \
  X(, CmdDrawMeshTasksNV)                     \
  X(, CmdDrawMultiEXT)                        \
  X(, CmdDrawMultiIndexedEXT)

#define SPVLOWER_DISPATCH_COMMANDS(X) \
  X(, CmdDispatch)                    \
  X(, CmdDispatchBase)                \
  X(, CmdDispatchIndirect)            \
  X(newer, CmdDispatchIndirect2)      \
  X(newer, CmdDispatchTileQCOM)

#define SPVLOWER_DEVICE_COMMANDS(X)           \
  SPVLOWER_DRAW_COMMANDS(X)                   \
  SPVLOWER_DISPATCH_COMMANDS(X)               \
  X(, AllocateDescriptorSets)                 \
  X(, BeginCommandBuffer)                     \
  X(, CmdBindDescriptorSets)                  \
  X(newer, CmdBindDescriptorSets2)            \
  X(, CmdBindPipeline)                        \
  X(, CmdBindPipelineShaderGroupNV)           \
  X(newer, CmdBindShadersEXT)                 \
  X(newer, CmdExecuteGeneratedCommandsEXT)    \
  X(, CmdFillBuffer)                          \
  X(newer, CmdPreprocessGeneratedCommandsEXT) \
  X(, CmdPushConstants)                       \
  X(newer, CmdPushConstants2)                 \
  X(newer, CmdPushDescriptorSet)              \
  X(newer, CmdPushDescriptorSet2)             \
  X(newer, CmdPushDescriptorSetWithTemplate)  \
  X(newer, CmdPushDescriptorSetWithTemplate2) \
  X(, CmdSetVertexInputEXT)                   \
  X(, CreateBuffer)                           \
  X(, CreateBufferView)                       \
  X(, CreateComputePipelines)                 \
  X(, CreateDescriptorSetLayout)              \
  X(, CreateDescriptorUpdateTemplate)         \
  X(, CreateGraphicsPipelines)                \
  X(newer, CreatePipelineBinariesKHR)         \
  X(, CreatePipelineCache)                    \
  X(, CreatePipelineLayout)                   \
  X(, CreateRayTracingPipelinesKHR)           \
  X(, CreateRayTracingPipelinesNV)            \
  X(, CreateShaderModule)                     \
  X(newer, CreateShadersEXT)                  \
  X(, DestroyBuffer)                          \
  X(, DestroyDescriptorPool)                  \
  X(, DestroyDescriptorSetLayout)             \
  X(, DestroyDescriptorUpdateTemplate)        \
  X(, DestroyDevice)                          \
  X(, DestroyPipeline)                        \
  X(, DestroyPipelineLayout)                  \
  X(, DestroyShaderModule)                    \
  X(, EndCommandBuffer)                       \
  X(, FreeDescriptorSets)                     \
  X(, GetDescriptorEXT)                       \
  X(, GetDeviceBufferMemoryRequirements)      \
  X(, GetPipelineCacheData)                   \
  X(newer, GetPipelineKeyKHR)                 \
  X(newer, GetShaderBinaryDataEXT)            \
  X(, GetShaderModuleCreateInfoIdentifierEXT) \
  X(, GetShaderModuleIdentifierEXT)           \
  X(, ResetDescriptorPool)                    \
  X(, UpdateDescriptorSetWithTemplate)        \
  X(, UpdateDescriptorSets)                   \
  X(newer, WriteResourceDescriptorsEXT)

namespace spvlower::layer {

struct InstanceCommands {
  PFN_vkGetInstanceProcAddr GetInstanceProcAddr = nullptr;
  PFN_vkSubmitDebugUtilsMessageEXT SubmitDebugUtilsMessageEXT = nullptr;
#define SPVLOWER_MEMBER(name) PFN_vk##name name = nullptr;
  SPVLOWER_INSTANCE_COMMANDS(SPVLOWER_MEMBER)
  SPVLOWER_INSTANCE_COMMANDS_1_1(SPVLOWER_MEMBER)
#undef SPVLOWER_MEMBER
  bool supports_properties2 = false;  // Whether the instance may use the 1.1 commands.
};

struct DeviceCommands {
  PFN_vkGetDeviceProcAddr GetDeviceProcAddr = nullptr;
#define SPVLOWER_MEMBER(scope, name) scope::PFN_vk##name name = nullptr;
  SPVLOWER_DEVICE_COMMANDS(SPVLOWER_MEMBER)
#undef SPVLOWER_MEMBER
};

InstanceCommands load_commands(PFN_vkGetInstanceProcAddr get_address, VkInstance instance,
                               const VkInstanceCreateInfo& info);
DeviceCommands load_commands(PFN_vkGetDeviceProcAddr get_address, VkDevice device);

uint32_t get_requested_version(const VkInstanceCreateInfo& info);

}  // namespace spvlower::layer
