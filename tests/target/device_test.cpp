// Devices, profiles, built-in targets and the selection of lowerings.
#include <gmock/gmock.h>

#include "driver/pass_table.hpp"
#include "support/error.hpp"
#include "target/builtin_targets.hpp"
#include "target/options.hpp"
#include "target/profile.hpp"

namespace spvlower {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Lowerings select_for_target(std::string_view name) {
  const Device device = parse_builtin_target(name);
  return select_lowerings({.device = &device});
}

TEST(Device, IntersectionTakesCommonFeaturesBitsAndTheLowerLimit) {
  Device device = parse_builtin_target("android-15+maxComputeSharedMemorySize=20000");
  device.intersect(parse_builtin_target(
      "vulkan-1.1+shaderInt8+shaderInt64+VK_SUBGROUP_FEATURE_QUAD_BIT+VK_SUBGROUP_FEATURE_VOTE_BIT"
      "+maxComputeSharedMemorySize=30000"));
  EXPECT_TRUE(device.supports("shaderInt8"));
  EXPECT_FALSE(device.supports("shaderInt64"));
  EXPECT_FALSE(device.supports("VK_VERSION_1_2"));
  EXPECT_EQ(device.get_value("subgroupSupportedOperations"), 0x3U);  // Basic and vote.
  EXPECT_EQ(device.get_value("maxComputeSharedMemorySize"), 20000U);
}

TEST(Device, AnUnrestrictedDeviceSelectsOnlyWhatIsSetToZero) {
  Device device = Device::make_unrestricted();
  EXPECT_EQ(select_lowerings({.device = &device}), Lowerings());
  device.set_value("storageInputOutput16", 0);
  EXPECT_EQ(select_lowerings({.device = &device}), kStorage16Interface);
}

TEST(Profile, ReadsVersionsExtensionsMasksAndLimits) {
  Profile profile = parse_profile(R"({
    "capabilities": {"device": {
      "extensions": {"VK_KHR_spirv_1_4": 1},
      "properties": {
        "VkPhysicalDeviceProperties": {"limits": {"maxComputeWorkGroupSize": [512, 256, 64]}},
        "VkPhysicalDeviceFloatControlsProperties": {
          "denormBehaviorIndependence": "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY"},
        "VkPhysicalDeviceSubgroupProperties": {
          "supportedOperations": ["VK_SUBGROUP_FEATURE_BALLOT_BIT"],
          "supportedStages": ["VK_SHADER_STAGE_FRAGMENT_BIT", "VK_SHADER_STAGE_ALL"]}}}},
    "profiles": {"P": {"api-version": "1.1.0", "capabilities": ["device"],
                       "profiles": ["VP_ANDROID_baseline_2022", "VP_OTHER"]}}})",
                                  std::nullopt);
  const Device& device = profile.device;
  EXPECT_EQ(select_lowerings({.device = &device}) & kSpirvVersions, kSpirv15 | kSpirv16);
  EXPECT_EQ(device.get_value("maxComputeWorkGroupSize[0]"), 512U);
  EXPECT_EQ(device.get_value("denormBehaviorIndependence"), kIndependence32BitOnly);
  EXPECT_EQ(device.get_value("subgroupSupportedOperations"), 0x9U);  // Basic and ballot.
  EXPECT_EQ(device.get_value("subgroupSupportedStages"), 0x30U);     // Fragment and compute.
  EXPECT_FALSE(device.supports("shaderInt16"));
  resolve_builtin_parents(profile);
  EXPECT_TRUE(device.supports("shaderInt16"));
  EXPECT_THAT(profile.external_parents, ElementsAre("VP_OTHER"));
}

TEST(BuiltinTargets, SelectWhatTheyLack) {
  EXPECT_EQ(select_for_target("android-2022") & kTypeFeatures, kTypeFeatures & ~kInt16);
  EXPECT_EQ(select_for_target("Android-16") & kTypeFeatures, kInt64 | kFloat64);
  EXPECT_EQ(select_for_target("android-17") & kTypeFeatures, kFloat64);
  EXPECT_EQ(select_for_target("vulkan-1.0") & kSpirvVersions, kSpirvVersions);
  EXPECT_TRUE((select_for_target("d3d11") & kCarry).any());
  EXPECT_TRUE((select_for_target("webgpu+f16") & kFloat16).none());
}

TEST(BuiltinTargets, MistakesAreNamed) {
  for (const auto& [text, message] : {std::pair{"andriod-2022", "did you mean 'android-2022'"},
                                      {"vulkan-1.1+shaderInt65", "did you mean 'shaderInt64'"},
                                      {"vulkan-1.1+maxComputeSharedMemorySize", "needs =VALUE"},
                                      {"vulkan-1.1+maxComputeSharedMemorySize=32k", "decimal"},
                                      {"vulkan-1.1+shaderInt64=0", "takes no value"}}) {
    EXPECT_THAT([&] { parse_builtin_target(text); }, ThrowsMessage<Error>(HasSubstr(message)));
  }
}

TEST(Lowerings, ReleasedBitsKeepTheirMeaning) {
  EXPECT_EQ(convert_from_public_set(1 << 5), kStorage16);
  EXPECT_EQ(convert_from_public_set(1 << 7), kIMul64);
  EXPECT_EQ(convert_from_public_set(uint64_t{1} << 43), kCarry);
  EXPECT_EQ(convert_from_public_set(uint64_t{1} << 49), kVec3Push);
}

TEST(Lowerings, AVersionImpliesTheLaterOnes) {
  EXPECT_EQ(select_lowerings({.requested = parse_lowering_list(" SPIRV-1.5")}),
            kSpirv15 | kSpirv16);
}

TEST(PassTable, AMisplacedPassIsFound) {
  auto passes = kPasses;
  std::swap(passes.front(), passes.back());
  EXPECT_EQ(find_misordered_pass(passes), 0U);
  passes = kPasses;
  const auto last_before_ssa = std::ranges::find(passes, Invariants{kSsaForm}, &Pass::excluded);
  std::rotate(last_before_ssa, last_before_ssa + 1, passes.end());
  EXPECT_EQ(find_misordered_pass(passes), passes.size() - 1);
}

}  // namespace
}  // namespace spvlower
