#include "target/builtin_targets.hpp"

#include <array>
#include <charconv>
#include <ranges>

#include "support/error.hpp"
#include "support/strings.hpp"
#include "target/registry.hpp"

namespace spvlower {
namespace {

// Only what concerns shaders, and is not already guaranteed by the version or the parent. A
// feature that an extension guarantees is listed too, as older releases of vk.xml do not record it.
constexpr auto kBuiltinTargets = std::to_array<BuiltinTarget>({
    {"android-2021", "Android Vulkan Profile 2021 (Vulkan 1.0)",
     "VP_ANDROID_vulkan_profile_2021 VP_ANDROID_baseline_2021", "", 0,
     "VK_KHR_storage_buffer_storage_class VK_KHR_variable_pointers variablePointersStorageBuffer "
     "fragmentStoresAndAtomics imageCubeArray sampleRateShading "
     "shaderSampledImageArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing "
     "shaderUniformBufferArrayDynamicIndexing"},
    {"android-2022", "Android Vulkan Profile 2022 (Vulkan 1.1)",
     "VP_ANDROID_vulkan_profile_2022 VP_ANDROID_baseline_2022", "android-2021", 1,
     "shaderDrawParameters shaderInt16 shaderStorageBufferArrayDynamicIndexing variablePointers"},
    {"android-2025", "Android Vulkan Profile 2025 (Vulkan 1.1)",
     "VP_ANDROID_vulkan_profile_2025 VP_ANDROID_baseline_2025", "android-2022", 1,
     "VK_KHR_shader_float16_int8 VK_KHR_shader_float_controls VK_KHR_vulkan_memory_model "
     "vulkanMemoryModel VK_EXT_scalar_block_layout scalarBlockLayout "
     "shaderStorageImageReadWithoutFormat maxComputeWorkGroupInvocations=256 "
     "maxComputeWorkGroupSize[0]=256 maxComputeWorkGroupSize[1]=256"},
    {"android-15", "Chipsets that launch with Android 15 (Vulkan 1.3)",
     "VP_ANDROID_15_requirements VP_ANDROID_15_minimums", "android-2022", 3,
     "VK_EXT_scalar_block_layout scalarBlockLayout maintenance5 shaderFloat16 shaderInt8 "
     "shaderImageGatherExtended shaderStorageImageReadWithoutFormat "
     "shaderStorageImageWriteWithoutFormat storageBuffer16BitAccess storageBuffer8BitAccess "
     "VK_SUBGROUP_FEATURE_VOTE_BIT VK_SUBGROUP_FEATURE_ARITHMETIC_BIT "
     "VK_SUBGROUP_FEATURE_BALLOT_BIT VK_SUBGROUP_FEATURE_SHUFFLE_BIT "
     "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"},
    {"android-16", "Chipsets that launch with Android 16 (Vulkan 1.3)",
     "VP_ANDROID_16_requirements VP_ANDROID_16_minimums", "android-15", 3,
     "VK_KHR_shader_expect_assume shaderExpectAssume VK_KHR_shader_float_controls2 "
     "shaderFloatControls2 VK_KHR_shader_maximal_reconvergence shaderMaximalReconvergence "
     "VK_KHR_shader_subgroup_rotate shaderSubgroupRotate "
     "VK_KHR_shader_subgroup_uniform_control_flow shaderSubgroupUniformControlFlow "
     "VK_EXT_transform_feedback transformFeedback shaderSignedZeroInfNanPreserveFloat16 "
     "shaderSignedZeroInfNanPreserveFloat32 maxComputeWorkGroupInvocations=256 "
     "maxComputeWorkGroupSize[0]=256 maxComputeWorkGroupSize[1]=256"},
    {"android-17", "Chipsets that launch with Android 17 (Vulkan 1.4)",
     "VP_ANDROID_17_requirements VP_ANDROID_17_minimums", "android-2025", 4,
     "maintenance8 VK_KHR_shader_maximal_reconvergence shaderMaximalReconvergence "
     "VK_KHR_shader_quad_control shaderQuadControl VK_KHR_shader_subgroup_uniform_control_flow "
     "shaderSubgroupUniformControlFlow VK_KHR_workgroup_memory_explicit_layout "
     "workgroupMemoryExplicitLayout VK_EXT_descriptor_indexing VK_EXT_transform_feedback "
     "transformFeedback storageInputOutput16 uniformAndStorageBuffer16BitAccess dualSrcBlend "
     "shaderInt64 shaderBufferInt64Atomics shaderFloat16 shaderStorageImageWriteWithoutFormat "
     "VK_SHADER_STAGE_FRAGMENT_BIT"},
    {"vulkan-1.0", "What Vulkan 1.0 guarantees", "", "", 0, ""},
    {"vulkan-1.1", "What Vulkan 1.1 guarantees", "", "", 1, ""},
    {"vulkan-1.2", "What Vulkan 1.2 guarantees", "", "", 2, ""},
    {"vulkan-1.3", "What Vulkan 1.3 guarantees", "", "", 3, ""},
    {"vulkan-1.4", "What Vulkan 1.4 guarantees", "", "", 4, ""},
    {"gles-3.1", "What SPIRV-Cross can translate to GLSL ES 3.10", "", "", 0,
     "VK_KHR_storage_buffer_storage_class"},
    {"d3d11", "What SPIRV-Cross can translate to HLSL for Shader Model 5.0", "", "", 0,
     "VK_KHR_storage_buffer_storage_class fragmentStoresAndAtomics imageCubeArray "
     "sampleRateShading shaderClipDistance shaderCullDistance shaderImageGatherExtended "
     "shaderStorageImageWriteWithoutFormat maxComputeSharedMemorySize=32768 "
     "maxComputeWorkGroupInvocations=1024 maxComputeWorkGroupSize[0]=1024 "
     "maxComputeWorkGroupSize[1]=1024",
     kCarry | kCbufferLayout},
    // The WGSL passes apply WGSL's own layout rules.
    {"webgpu", "WebGPU with the default limits; the output is WGSL", "", "", 1,
     "scalarBlockLayout shaderDemoteToHelperInvocation shaderZeroInitializeWorkgroupMemory "
     "fragmentStoresAndAtomics sampleRateShading imageCubeArray VK_SUBGROUP_FEATURE_VOTE_BIT "
     "VK_SUBGROUP_FEATURE_BALLOT_BIT VK_SUBGROUP_FEATURE_ARITHMETIC_BIT "
     "VK_SUBGROUP_FEATURE_SHUFFLE_BIT VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT "
     "VK_SUBGROUP_FEATURE_QUAD_BIT VK_SHADER_STAGE_FRAGMENT_BIT "
     "maxComputeWorkGroupInvocations=256 maxComputeWorkGroupSize[0]=256 "
     "maxComputeWorkGroupSize[1]=256",
     kCarry | kPackHalf | kUnpackHalf},
});

// WebGPU's names for its optional features and limits, and the facts that each stands for.
constexpr auto kWebGpuNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"f16",
     "shaderFloat16 storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess "
     "storagePushConstant16 storageInputOutput16"},
    {"shader-f16",
     "shaderFloat16 storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess "
     "storagePushConstant16 storageInputOutput16"},
    {"subgroups", "VK_SUBGROUP_FEATURE_BASIC_BIT"},
    {"clip-distances", "shaderClipDistance"},
    {"dual-source-blending", "dualSrcBlend"},
    {"primitive-index", "geometryShader"},
    {"maxComputeWorkgroupStorageSize", "maxComputeSharedMemorySize"},
    {"maxComputeInvocationsPerWorkgroup", "maxComputeWorkGroupInvocations"},
    {"maxComputeWorkgroupSizeX", "maxComputeWorkGroupSize[0]"},
    {"maxComputeWorkgroupSizeY", "maxComputeWorkGroupSize[1]"},
    {"maxComputeWorkgroupSizeZ", "maxComputeWorkGroupSize[2]"},
});

struct Fact {
  std::string_view name;
  uint64_t value = 1;
};

Fact parse_fact(std::string_view text) {
  const size_t equals = text.find('=');
  Fact fact{trim(text.substr(0, equals))};
  if (equals == std::string_view::npos) return fact;
  const std::string_view digits = trim(text.substr(equals + 1));
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), fact.value);
  if (error != std::errc() || end != digits.data() + digits.size())
    fail(ErrorCode::kBadOptions, "the value in '", escape_text(text), "' is not a decimal number");
  return fact;
}

void add_user_fact(Device& device, std::string_view text) {
  NameList names = get_shader_related_names();
  if (device.writes_wgsl) names.append_range(kWebGpuNames | std::views::keys);
  const Fact fact = parse_fact(text);
  const std::string_view name = names[find_name(fact.name, names, "feature, extension or limit")];
  if (name.starts_with("max") != text.contains('=')) {
    fail(ErrorCode::kBadOptions, "'", name,
         name.starts_with("max") ? "' is a limit, and needs =VALUE" : "' takes no value");
  }
  const auto alias = std::ranges::find(kWebGpuNames, name, [](auto& row) { return row.first; });
  for (const std::string_view added :
       split(alias != kWebGpuNames.end() ? alias->second : name, ' ')) {
    if (name.starts_with("max")) device.set_value(added, fact.value);
    device.add_support(added, fact.value);
  }
}

}  // namespace

std::span<const BuiltinTarget> get_builtin_targets() { return kBuiltinTargets; }

const BuiltinTarget* find_builtin_target(std::string_view name) {
  const std::string normalized = to_lower_case(trim(name));
  for (const BuiltinTarget& target : kBuiltinTargets) {
    if (normalized == target.name ||
        (!normalized.empty() &&
         std::ranges::contains(split(target.profile_names, ' '), normalized, to_lower_case)))
      return &target;
  }
  return nullptr;
}

Device make_builtin_device(const BuiltinTarget& target) {
  Device device = Device::make_baseline(target.minor_version);
  for (const BuiltinTarget* next = &target; next != nullptr;
       next = find_builtin_target(next->parent)) {
    if (next->facts.empty()) continue;
    for (const std::string_view text : split(next->facts, ' ')) {
      const Fact fact = parse_fact(text);
      device.add_support(fact.name, fact.value);
    }
  }
  device.format_lowerings = target.format_lowerings;
  device.writes_wgsl = target.name == "webgpu";
  return device;
}

Device parse_builtin_target(std::string_view text) {
  const std::vector<std::string_view> fields = split(text, '+');
  const BuiltinTarget* target = find_builtin_target(fields[0]);
  if (target == nullptr) {
    const NameList names(std::from_range,
                         kBuiltinTargets | std::views::transform(&BuiltinTarget::name));
    target = &kBuiltinTargets[find_name(fields[0], names, "target")];
  }
  Device device = make_builtin_device(*target);
  for (const std::string_view fact : std::span(fields).subspan(1)) add_user_fact(device, fact);
  return device;
}

}  // namespace spvlower
