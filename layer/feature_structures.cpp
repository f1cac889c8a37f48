#include "layer/feature_structures.hpp"

#include <algorithm>
#include <utility>

#include "layer/chain.hpp"
#include "layer/newer_vulkan.hpp"

namespace spvlower::layer {
namespace {

struct FeatureLocation {
  VkStructureType structure;
  size_t offset;
  const char* name = "";

  bool is_set(const VkBaseInStructure& link) const {
    const auto* bytes = reinterpret_cast<const std::byte*>(&link);
    return link.sType == structure &&
           *reinterpret_cast<const VkBool32*>(bytes + offset) != VK_FALSE;
  }

  void set_value(VkBaseOutStructure& link, VkBool32 value) const {
    if (link.sType != structure) return;
    VkBool32& flag = *reinterpret_cast<VkBool32*>(reinterpret_cast<std::byte*>(&link) + offset);
    if (flag != value) flag = value;
  }
};

#define FLAG(TYPE, Structure, member)                                                        \
  FeatureLocation {                                                                          \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, offsetof(VkPhysicalDevice##Structure, member), \
        #member                                                                              \
  }
#define VULKAN_1_0(member)                                            \
  FeatureLocation {                                                   \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,                     \
        offsetof(VkPhysicalDeviceFeatures2, features.member), #member \
  }
#define VULKAN_1_1(member) FLAG(VULKAN_1_1_FEATURES, Vulkan11Features, member)
#define VULKAN_1_2(member) FLAG(VULKAN_1_2_FEATURES, Vulkan12Features, member)
#define VULKAN_1_3(member) FLAG(VULKAN_1_3_FEATURES, Vulkan13Features, member)
#define STORAGE_16(member) FLAG(16BIT_STORAGE_FEATURES, 16BitStorageFeatures, member)
#define STORAGE_8(member) FLAG(8BIT_STORAGE_FEATURES, 8BitStorageFeatures, member)
#define NARROW(member) FLAG(SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features, member)
#define SUBGROUP(member) \
  FLAG(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, ShaderSubgroupExtendedTypesFeatures, member)
#define ATOMIC_INT(member) FLAG(SHADER_ATOMIC_INT64_FEATURES, ShaderAtomicInt64Features, member)
#define ATOMIC_IMAGE(member) \
  FLAG(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT, ShaderImageAtomicInt64FeaturesEXT, member)
#define ATOMIC_FLOAT(member) \
  FLAG(SHADER_ATOMIC_FLOAT_FEATURES_EXT, ShaderAtomicFloatFeaturesEXT, member)
#define ATOMIC_FLOAT_2(member) \
  FLAG(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, ShaderAtomicFloat2FeaturesEXT, member)

constexpr FeatureLocation locate_first_flag(VkStructureType type, const char* name = "") {
  return {type, offsetof(GenericFeatures, flags), name};
}

constexpr std::pair<FeatureLocation, Features> kFeatureLocations[] = {
    {VULKAN_1_0(shaderInt64), kInt64},
    {VULKAN_1_0(shaderFloat64), kFloat64},
    {VULKAN_1_0(shaderInt16), kInt16},
    {VULKAN_1_1(storageBuffer16BitAccess), kStorageBuffer16},
    {VULKAN_1_1(uniformAndStorageBuffer16BitAccess), kUniformBuffer16},
    {VULKAN_1_1(storagePushConstant16), kPushConstant16},
    {VULKAN_1_1(storageInputOutput16), kInputOutput16},
    {VULKAN_1_2(storageBuffer8BitAccess), kStorageBuffer8},
    {VULKAN_1_2(uniformAndStorageBuffer8BitAccess), kUniformBuffer8},
    {VULKAN_1_2(storagePushConstant8), kPushConstant8},
    {VULKAN_1_2(shaderFloat16), kFloat16},
    {VULKAN_1_2(shaderInt8), kInt8},
    {VULKAN_1_2(shaderSubgroupExtendedTypes), kSubgroupTypes},
    {STORAGE_16(storageBuffer16BitAccess), kStorageBuffer16},
    {STORAGE_16(uniformAndStorageBuffer16BitAccess), kUniformBuffer16},
    {STORAGE_16(storagePushConstant16), kPushConstant16},
    {STORAGE_16(storageInputOutput16), kInputOutput16},
    {STORAGE_8(storageBuffer8BitAccess), kStorageBuffer8},
    {STORAGE_8(uniformAndStorageBuffer8BitAccess), kUniformBuffer8},
    {STORAGE_8(storagePushConstant8), kPushConstant8},
    {NARROW(shaderFloat16), kFloat16},
    {NARROW(shaderInt8), kInt8},
    {SUBGROUP(shaderSubgroupExtendedTypes), kSubgroupTypes},
    {VULKAN_1_3(shaderIntegerDotProduct), kIntegerDotProduct},
    {VULKAN_1_3(shaderDemoteToHelperInvocation), kDemoteToHelper},
    {VULKAN_1_3(shaderTerminateInvocation), kTerminateInvocation},
    {VULKAN_1_3(shaderZeroInitializeWorkgroupMemory), kZeroInitializedWorkgroup},
    {FLAG(SHADER_INTEGER_DOT_PRODUCT_FEATURES, ShaderIntegerDotProductFeatures,
          shaderIntegerDotProduct),
     kIntegerDotProduct},
    {FLAG(SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES, ShaderDemoteToHelperInvocationFeatures,
          shaderDemoteToHelperInvocation),
     kDemoteToHelper},
    {FLAG(SHADER_TERMINATE_INVOCATION_FEATURES, ShaderTerminateInvocationFeatures,
          shaderTerminateInvocation),
     kTerminateInvocation},
    {FLAG(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES, ZeroInitializeWorkgroupMemoryFeatures,
          shaderZeroInitializeWorkgroupMemory),
     kZeroInitializedWorkgroup},
    {locate_first_flag(newer::kExpectAssumeFeatures, "shaderExpectAssume"), kExpectAndAssume},
    {{newer::kVulkan14Features, newer::kShaderExpectAssumeOffset, "shaderExpectAssume"},
     kExpectAndAssume},
    {locate_first_flag(newer::kReplicatedCompositesFeatures, "shaderReplicatedComposites"),
     kReplication},
    {ATOMIC_FLOAT(shaderBufferFloat32Atomics), kBufferFloatAtomics},
    {ATOMIC_FLOAT(shaderBufferFloat32AtomicAdd), kBufferFloatAtomicAdd},
    {ATOMIC_FLOAT(shaderSharedFloat32Atomics), kSharedFloatAtomics},
    {ATOMIC_FLOAT(shaderSharedFloat32AtomicAdd), kSharedFloatAtomicAdd},
};

constexpr spvlower_set kFloat16Lowerings = SPVLOWER_FLOAT16 | SPVLOWER_STORAGE16;
constexpr spvlower_set kMatrixLowerings = kFloat16Lowerings | SPVLOWER_INT8 | SPVLOWER_STORAGE8;

// Where only the first flag of a structure is listed, its other flags depend on that one.
constexpr std::pair<FeatureLocation, spvlower_set> kDependentFeatures[] = {
    {VULKAN_1_2(shaderBufferInt64Atomics), SPVLOWER_INT64},
    {VULKAN_1_2(shaderSharedInt64Atomics), SPVLOWER_INT64},
    {ATOMIC_INT(shaderBufferInt64Atomics), SPVLOWER_INT64},
    {ATOMIC_INT(shaderSharedInt64Atomics), SPVLOWER_INT64},
    {ATOMIC_IMAGE(shaderImageInt64Atomics), SPVLOWER_INT64},
    {ATOMIC_IMAGE(sparseImageInt64Atomics), SPVLOWER_INT64},
    {ATOMIC_FLOAT(shaderBufferFloat64Atomics), SPVLOWER_FLOAT64},
    {ATOMIC_FLOAT(shaderBufferFloat64AtomicAdd), SPVLOWER_FLOAT64},
    {ATOMIC_FLOAT(shaderSharedFloat64Atomics), SPVLOWER_FLOAT64},
    {ATOMIC_FLOAT(shaderSharedFloat64AtomicAdd), SPVLOWER_FLOAT64},
    {ATOMIC_FLOAT_2(shaderBufferFloat64AtomicMinMax), SPVLOWER_FLOAT64},
    {ATOMIC_FLOAT_2(shaderSharedFloat64AtomicMinMax), SPVLOWER_FLOAT64},
    {ATOMIC_FLOAT_2(shaderBufferFloat16Atomics), kFloat16Lowerings},
    {ATOMIC_FLOAT_2(shaderBufferFloat16AtomicAdd), kFloat16Lowerings},
    {ATOMIC_FLOAT_2(shaderBufferFloat16AtomicMinMax), kFloat16Lowerings},
    {ATOMIC_FLOAT_2(shaderSharedFloat16Atomics), kFloat16Lowerings},
    {ATOMIC_FLOAT_2(shaderSharedFloat16AtomicAdd), kFloat16Lowerings},
    {ATOMIC_FLOAT_2(shaderSharedFloat16AtomicMinMax), kFloat16Lowerings},
    {locate_first_flag(newer::kFloat16VectorAtomicFeatures), kFloat16Lowerings},
    {locate_first_flag(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_NV),
     kMatrixLowerings},
    {locate_first_flag(newer::kCooperativeMatrixFeatures), kMatrixLowerings},
    {locate_first_flag(newer::kCooperativeVectorFeatures), kMatrixLowerings},
    {locate_first_flag(newer::kBfloat16Features), SPVLOWER_STORAGE16},
    {locate_first_flag(newer::kFloat8Features), SPVLOWER_STORAGE8},
};

constexpr std::pair<std::string_view, spvlower_set> kDependentExtensions[] = {
    {"VK_KHR_shader_atomic_int64", SPVLOWER_INT64},
    {"VK_EXT_shader_image_atomic_int64", SPVLOWER_INT64},
    {"VK_NV_shader_atomic_float16_vector", kFloat16Lowerings},
    {"VK_KHR_cooperative_matrix", kMatrixLowerings},
    {"VK_NV_cooperative_matrix", kMatrixLowerings},
    {"VK_NV_cooperative_matrix2", kMatrixLowerings},
    {"VK_NV_cooperative_vector", kMatrixLowerings},
    {"VK_KHR_shader_bfloat16", SPVLOWER_STORAGE16},
    {"VK_EXT_shader_float8", SPVLOWER_STORAGE8},
};

}  // namespace

Features read_features(const VkBaseInStructure& structure) {
  Features features = 0;
  for (const auto& [flag, feature] : kFeatureLocations) {
    if (flag.is_set(structure)) features |= feature;
  }
  return features;
}

Features read_chain_features(const void* chain) {
  Features features = 0;
  for (const VkBaseInStructure& link : iterate_chain(chain)) features |= read_features(link);
  return features;
}

void set_features(VkBaseOutStructure& structure, Features features, VkBool32 value) {
  for (const auto& [flag, feature] : kFeatureLocations) {
    if ((features & feature) != 0) flag.set_value(structure, value);
  }
}

Features get_provided_features(Lowerings lowerings) {
  // Atomics have one feature for each operation and storage class, so the table names none.
  Features features = (lowerings & kFloatAtomics).any() ? kFloatAtomicFeatures : Features{0};
  for (const LoweringInfo& info : kLoweringTable) {
    if (info.vulkan_feature == nullptr || (info.members & lowerings).none()) continue;
    for (const auto& [flag, feature] : kFeatureLocations) {
      if (std::string_view(flag.name) == info.vulkan_feature) features |= feature;
    }
  }
  return features;
}

const FeatureExtension* find_feature_extension(VkStructureType structure) {
  const auto* found =
      std::ranges::find(kFeatureExtensions, structure, &FeatureExtension::structure);
  return found != std::end(kFeatureExtensions) ? found : nullptr;
}

void remove_target_features(spvlower_device* target, Features features) {
  for (const auto& [flag, feature] : kFeatureLocations) {
    if ((features & feature) != 0) spvlower_device_set_value(target, flag.name, 0);
  }
}

bool has_dependent_features(const VkBaseInStructure& structure, spvlower_set forced) {
  return std::ranges::any_of(kDependentFeatures, [&](const auto& entry) {
    return (entry.second & forced) != 0 && entry.first.is_set(structure);
  });
}

void clear_dependent_features(VkBaseOutStructure& structure, spvlower_set forced) {
  for (const auto& [flag, types] : kDependentFeatures) {
    if ((types & forced) != 0) flag.set_value(structure, VK_FALSE);
  }
}

bool is_dependent_extension(std::string_view name, spvlower_set forced) {
  return std::ranges::any_of(kDependentExtensions, [&](const auto& entry) {
    return (entry.second & forced) != 0 && entry.first == name;
  });
}

}  // namespace spvlower::layer
