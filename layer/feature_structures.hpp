// The locations of features in Vulkan's structures and extension lists.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>

#include "layer/emulation.hpp"
#include "layer/newer_vulkan.hpp"

namespace spvlower::layer {

// The features that are true in one structure, and in a whole chain.
Features read_features(const VkBaseInStructure& structure);
Features read_chain_features(const void* chain);

// Assigns `value` to the members for `features`. Does not write members that already have it.
void set_features(VkBaseOutStructure& structure, Features features, VkBool32 value);

// The Vulkan features that `lowerings` provide, according to the library's table.
Features get_provided_features(Lowerings lowerings);

// Marks `features` as unsupported in the library's description of a device.
void remove_target_features(spvlower_device* target, Features features);

// Features that depend on a native type, such as 64-bit atomics, are hidden if that type is forced.
bool has_dependent_features(const VkBaseInStructure& structure, spvlower_set forced);
void clear_dependent_features(VkBaseOutStructure& structure, spvlower_set forced);
bool is_dependent_extension(std::string_view name, spvlower_set forced);

// An extension that the layer can provide by emulating `features`.
struct FeatureExtension {
  const char* name;
  uint32_t core_version;
  VkStructureType structure;
  Features features;
  uint32_t member_count = 1;  // Of the structure, which may have other features too.
};

constexpr uint32_t kNotInCore = ~0U;

constexpr FeatureExtension kFeatureExtensions[] = {
    {VK_KHR_16BIT_STORAGE_EXTENSION_NAME, VK_API_VERSION_1_1,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, kStorage16, 4},
    {VK_KHR_8BIT_STORAGE_EXTENSION_NAME, VK_API_VERSION_1_2,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, kStorage8, 3},
    {VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, VK_API_VERSION_1_2,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, kFloat16 | kInt8, 2},
    {VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME, VK_API_VERSION_1_2,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, kSubgroupTypes},
    {VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME, VK_API_VERSION_1_3,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES, kIntegerDotProduct},
    {VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME, VK_API_VERSION_1_3,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
     kDemoteToHelper},
    {VK_KHR_SHADER_TERMINATE_INVOCATION_EXTENSION_NAME, VK_API_VERSION_1_3,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_TERMINATE_INVOCATION_FEATURES, kTerminateInvocation},
    {VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME, VK_API_VERSION_1_3,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES,
     kZeroInitializedWorkgroup},
    {"VK_KHR_shader_expect_assume", VK_MAKE_API_VERSION(0, 1, 4, 0), newer::kExpectAssumeFeatures,
     kExpectAndAssume},
    {"VK_EXT_shader_replicated_composites", kNotInCore, newer::kReplicatedCompositesFeatures,
     kReplication},
    {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, kNotInCore,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT, kFloatAtomicFeatures, 12},
};

// Null if the structure belongs to none of them.
const FeatureExtension* find_feature_extension(VkStructureType structure);

// Storage for any feature structure: each consists of a header and VkBool32 members.
struct GenericFeatures {
  VkBaseOutStructure header;
  VkBool32 flags[256];
};

}  // namespace spvlower::layer
