#include "target/capabilities.hpp"

#include <array>

namespace spvlower {
namespace {

// Newer than Debian 12's grammar.
constexpr Capability kAtomicFloat16VectorNV{5404};
constexpr Capability kDotProductFloat16AccFloat32VALVE{6912};
constexpr Capability kDotProductFloat16AccFloat16VALVE{6913};
constexpr Capability kBFloat16TypeKHR{5116};
constexpr Capability kBFloat16DotProductKHR{5117};
constexpr Capability kBFloat16CooperativeMatrixKHR{5118};
constexpr Capability kFloat8EXT{4212};
constexpr Capability kFloat8CooperativeMatrixEXT{4213};
constexpr Capability kCooperativeMatrixKHR{6022};
constexpr Capability kReplicatedCompositesEXT{6024};

constexpr auto kCapabilityLowerings = std::to_array<std::pair<Capability, Lowerings>>({
    {Capability::Int64, kInt64},
    {Capability::Int64Atomics, kInt64 | kInt64Atomics},
    {Capability::Int64ImageEXT, kInt64},
    {Capability::Float64, kFloat64},
    {Capability::AtomicFloat64AddEXT, kFloat64 | kFloatAtomics},
    {Capability::AtomicFloat64MinMaxEXT, kFloat64 | kFloatAtomics},
    {Capability::AtomicFloat32AddEXT, kFloatAtomics},
    {Capability::AtomicFloat32MinMaxEXT, kFloatAtomics},
    {Capability::Int16, kInt16},
    {Capability::Int8, kInt8},
    {Capability::DotProductInput4x8Bit, kInt8},
    {Capability::Float16, kFloat16},
    {Capability::Float16ImageAMD, kFloat16},
    {Capability::AtomicFloat16AddEXT, kFloat16 | kFloatAtomics},
    {Capability::AtomicFloat16MinMaxEXT, kFloat16 | kFloatAtomics},
    {kAtomicFloat16VectorNV, kFloat16 | kFloatAtomics},
    {kDotProductFloat16AccFloat32VALVE, kFloat16},
    {kDotProductFloat16AccFloat16VALVE, kFloat16},
    {Capability::StorageBuffer16BitAccess, kStorage16Buffer},
    {Capability::UniformAndStorageBuffer16BitAccess, kStorage16Uniform},
    {Capability::StoragePushConstant16, kStorage16Push},
    {Capability::StorageInputOutput16, kStorage16Interface},
    {Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR, kStorage16Workgroup},
    {Capability::StorageBuffer8BitAccess, kStorage8Buffer},
    {Capability::UniformAndStorageBuffer8BitAccess, kStorage8Uniform},
    {Capability::StoragePushConstant8, kStorage8Push},
    {Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR, kStorage8Workgroup},
    {Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR, kSharedLayout},
    {Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR, kSharedLayout},
    {Capability::WorkgroupMemoryExplicitLayoutKHR, kSharedLayout},
    {Capability::DemoteToHelperInvocation, kDemote},
    {Capability::ExpectAssumeKHR, kExpectAssume},
    {kReplicatedCompositesEXT, kReplicatedComposites},
    {Capability::RawAccessChainsNV, kRawAccessChains},
    {Capability::VulkanMemoryModel, kMemoryModel},
    {Capability::VulkanMemoryModelDeviceScope, kMemoryModel},
    {Capability::DotProduct, kDotProduct},
    {Capability::DotProductInputAll, kDotProduct},
    {Capability::DotProductInput4x8Bit, kDotProduct},
    {Capability::DotProductInput4x8BitPacked, kDotProduct},
    {kBFloat16TypeKHR, kBFloat16},
    {kBFloat16DotProductKHR, kBFloat16},
    {kBFloat16CooperativeMatrixKHR, kBFloat16 | kCooperativeMatrix},
    {kFloat8EXT, kFloat8},
    {kFloat8CooperativeMatrixEXT, kFloat8 | kCooperativeMatrix},
    {kCooperativeMatrixKHR, kCooperativeMatrix},
    {Capability::GroupNonUniform, kSubgroupBasic},
    {Capability::GroupNonUniformVote, kSubgroupVote},
    {Capability::GroupNonUniformBallot, kSubgroupBallot},
    {Capability::GroupNonUniformArithmetic, kSubgroupArithmetic},
    {Capability::GroupNonUniformShuffle, kSubgroupShuffle},
    {Capability::GroupNonUniformShuffleRelative, kSubgroupShuffleRelative},
    {Capability::GroupNonUniformClustered, kSubgroupClustered},
    {Capability::GroupNonUniformQuad, kSubgroupQuad},
    {Capability::GroupNonUniformRotateKHR, kSubgroupRotate},
});

// Only those that a module may declare without a capability that the grammar ties them to.
constexpr auto kExtensionLowerings = std::to_array<std::pair<std::string_view, Lowerings>>({
    {"SPV_KHR_16bit_storage", kStorage16},
    {"SPV_KHR_8bit_storage", kStorage8},
    {"SPV_AMD_gpu_shader_int16", kInt16},
    {"SPV_AMD_gpu_shader_half_float", kFloat16},
    {"SPV_NV_shader_atomic_fp16_vector", kFloat16},
    {"SPV_KHR_non_semantic_info", kNonSemantic},
    {"SPV_KHR_relaxed_extended_instruction", kNonSemantic},
    {"SPV_KHR_terminate_invocation", kTerminate},
});

}  // namespace

Lowerings get_removing_lowerings(Capability capability) {
  Lowerings result;
  for (const auto& [key, lowerings] : kCapabilityLowerings) {
    if (key == capability) result |= lowerings;
  }
  return result;
}

Lowerings get_removing_lowerings(std::string_view extension) {
  for (const auto& [key, lowerings] : kExtensionLowerings) {
    if (key == extension) return lowerings;
  }
  return 0;
}

Lowerings get_allowed_lowerings(Capability capability) {
  Lowerings allowed = get_removing_lowerings(capability);
  if ((allowed & (kStorage16Buffer | kStorage16Uniform)).any()) allowed |= kStorage16Buffer;
  if ((allowed & (kStorage8Buffer | kStorage8Uniform)).any()) allowed |= kStorage8Buffer;
  // Lowering one of these may emit subgroup operations of any category.
  if ((allowed & (kSubgroupBasic | kSubgroupCategories | kCooperativeMatrix)).any())
    allowed |= kSubgroupBasic | kSubgroupCategories | kSubgroupExtendedTypes;
  return allowed;
}

}  // namespace spvlower
