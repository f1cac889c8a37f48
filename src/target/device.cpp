#include "target/device.hpp"

#include <algorithm>
#include <array>

#include "support/strings.hpp"
#include "target/registry.hpp"

namespace spvlower {
namespace {

// By minor version: the features that concern shaders and became mandatory in it. Older releases of
// vk.xml do not record them.
constexpr std::array<std::string_view, 5> kMandatoryFeatures{
    "VK_VERSION_1_0",
    "VK_VERSION_1_1 multiview VK_SUBGROUP_FEATURE_BASIC_BIT VK_SHADER_STAGE_COMPUTE_BIT",
    "VK_VERSION_1_2 subgroupBroadcastDynamicId uniformBufferStandardLayout "
    "shaderSubgroupExtendedTypes",
    "VK_VERSION_1_3 shaderTerminateInvocation shaderDemoteToHelperInvocation "
    "shaderZeroInitializeWorkgroupMemory subgroupSizeControl computeFullSubgroups "
    "shaderIntegerDotProduct maintenance4 vulkanMemoryModel vulkanMemoryModelDeviceScope "
    "bufferDeviceAddress",
    "VK_VERSION_1_4 imageCubeArray sampleRateShading fragmentStoresAndAtomics "
    "shaderStorageImageExtendedFormats shaderUniformBufferArrayDynamicIndexing "
    "shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing "
    "shaderStorageImageArrayDynamicIndexing shaderImageGatherExtended shaderInt16 "
    "storageBuffer16BitAccess variablePointers variablePointersStorageBuffer scalarBlockLayout "
    "shaderUniformTexelBufferArrayDynamicIndexing shaderStorageTexelBufferArrayDynamicIndexing "
    "shaderInt8 storageBuffer8BitAccess shaderSubgroupRotate shaderSubgroupRotateClustered "
    "shaderFloatControls2 shaderExpectAssume maintenance5",
};

struct MandatoryLimit {
  uint32_t minor_version;
  std::string_view name;
  uint64_t value;
};

constexpr auto kMandatoryLimits = std::to_array<MandatoryLimit>({
    {0, "maxComputeSharedMemorySize", 16384},
    {0, "maxComputeWorkGroupInvocations", 128},
    {0, "maxComputeWorkGroupSize[0]", 128},
    {0, "maxComputeWorkGroupSize[1]", 128},
    {0, "maxComputeWorkGroupSize[2]", 64},
    // These apply only to a device that has the stage.
    {0, "maxTaskSharedMemorySize", 32768},
    {0, "maxTaskWorkGroupInvocations", 128},
    {0, "maxTaskWorkGroupSize[0]", 128},
    {0, "maxTaskWorkGroupSize[1]", 128},
    {0, "maxTaskWorkGroupSize[2]", 128},
    {0, "maxMeshSharedMemorySize", 28672},
    {0, "maxMeshWorkGroupInvocations", 128},
    {0, "maxMeshWorkGroupSize[0]", 128},
    {0, "maxMeshWorkGroupSize[1]", 128},
    {0, "maxMeshWorkGroupSize[2]", 128},
    {4, "maxComputeWorkGroupInvocations", 256},
    {4, "maxComputeWorkGroupSize[0]", 256},
    {4, "maxComputeWorkGroupSize[1]", 256},
});

bool is_mask_property(std::string_view name) { return name.starts_with("subgroupSupported"); }

}  // namespace

std::vector<std::string_view> get_shader_related_names() {
  constexpr std::string_view kRuntimeRuleNames =
      "vertexPipelineStoresAndAtomics subgroupQuadOperationsInAllStages shaderSubgroupClock "
      "shaderDeviceClock shaderSubgroupUniformControlFlow shaderBufferFloat16Atomics "
      "shaderSharedFloat16Atomics shaderBufferFloat32Atomics shaderSharedFloat32Atomics "
      "shaderImageFloat32Atomics shaderBufferFloat64Atomics shaderSharedFloat64Atomics";
  std::vector<std::string_view> names = split(kRuntimeRuleNames, ' ');
  names.append_range(get_all_enabling_names());
  for (const std::string_view list : kMandatoryFeatures) names.append_range(split(list, ' '));
  for (const MandatoryLimit& limit : kMandatoryLimits) names.push_back(limit.name);
  for (const LoweringInfo& info : kLoweringTable) {
    if (info.vulkan_feature != nullptr) names.append_range(split(info.vulkan_feature, ' '));
  }
  return names;
}

Device Device::make_baseline(uint32_t minor_version) {
  Device device;
  for (uint32_t version = 0; version <= minor_version && version < kMandatoryFeatures.size();
       ++version) {
    for (const std::string_view name : split(kMandatoryFeatures[version], ' '))
      device.add_support(name);
  }
  for (const MandatoryLimit& limit : kMandatoryLimits) {
    if (limit.minor_version <= minor_version) device.add_support(limit.name, limit.value);
  }
  return device;
}

Device Device::make_unrestricted() {
  Device device;
  device.default_value_ = ~uint64_t{0};
  return device;
}

uint64_t Device::get_value(std::string_view name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : default_value_;
}

void Device::set_value(std::string_view name, uint64_t value) {
  values_.insert_or_assign(std::string(name), value);
}

void Device::add_support(std::string_view name, uint64_t value) {
  if (name.starts_with("VK_")) {
    if (const std::optional<MaskBit> bit = find_mask_bit(name))
      return add_support(bit->property, bit->bits);
    for (const std::string_view feature : get_guaranteed_features(name)) add_support(feature);
  } else if (const NameList providers = get_feature_providers(name); !providers.empty()) {
    // A device can have the feature only through its extension or the version that promoted it.
    set_value(providers.back(), 1);
  }
  const uint64_t current = get_value(name);
  set_value(name, is_mask_property(name) ? current | value : std::max(current, value));
}

bool Device::supports(std::string_view name) const {
  const std::optional<MaskBit> bit = name.starts_with("VK_") ? find_mask_bit(name) : std::nullopt;
  return bit ? (get_value(bit->property) & bit->bits) != 0 : get_value(name) != 0;
}

bool Device::supports_any(std::span<const std::string_view> names) const {
  return std::ranges::any_of(names, [&](std::string_view name) { return supports(name); });
}

bool Device::lacks_atomics() const {
  return !is_unrestricted() || std::ranges::any_of(values_, [](const auto& entry) {
    return entry.second == 0 && entry.first.contains("Atomic");
  });
}

void Device::unite(const Device& other) {
  for (const auto& [name, value] : other.values_) values_.try_emplace(name, default_value_);
  for (auto& [name, value] : values_) {
    const uint64_t other_value = other.get_value(name);
    value = is_mask_property(name) ? value | other_value : std::max(value, other_value);
  }
  default_value_ |= other.default_value_;
  format_lowerings &= other.format_lowerings;
}

void Device::intersect(const Device& other) {
  for (const auto& [name, value] : other.values_) values_.try_emplace(name, default_value_);
  for (auto& [name, value] : values_) {
    const uint64_t other_value = other.get_value(name);
    // A subgroup size is known only if the devices agree on it.
    const bool is_conflict = (name == "subgroupSize" || name == "maxSubgroupSize") &&
                             value != other_value && std::max(value, other_value) != ~uint64_t{0};
    value = is_conflict              ? 0
            : is_mask_property(name) ? value & other_value
                                     : std::min(value, other_value);
  }
  default_value_ &= other.default_value_;
  format_lowerings |= other.format_lowerings;
  writes_wgsl |= other.writes_wgsl;
}

}  // namespace spvlower
