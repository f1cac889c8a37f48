// Pipeline caches, pipeline keys and module identifiers. The test drivers lack the extensions for
// the last two, so mock_extensions_layer.cpp provides them.
#include <gmock/gmock.h>

#include <set>

#include "compute_fixture.hpp"
#include "layer/newer_vulkan.hpp"

namespace spvlower::test {
namespace {

namespace newer = layer::newer;
using Key = std::vector<uint8_t>;

constexpr LayerOptions kMocked = {.enable_validation = false, .enable_mock_extensions = true};

Key get_module_identifier(TestDevice& device, const Words& code) {
  VkShaderModuleIdentifierEXT result{VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
  device.get_command<PFN_vkGetShaderModuleIdentifierEXT>("vkGetShaderModuleIdentifierEXT")(
      device.handle(), device.create_module(code), &result);
  return {result.identifier, result.identifier + result.identifierSize};
}

Key get_code_identifier(const TestDevice& device, const Words& code) {
  const VkShaderModuleCreateInfo info = make_module_info(code);
  VkShaderModuleIdentifierEXT result{VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
  device.get_command<PFN_vkGetShaderModuleCreateInfoIdentifierEXT>(
      "vkGetShaderModuleCreateInfoIdentifierEXT")(device.handle(), &info, &result);
  return {result.identifier, result.identifier + result.identifierSize};
}

// The global key if `pipeline` is null.
Key get_pipeline_key(const TestDevice& device, const VkComputePipelineCreateInfo* pipeline) {
  const newer::PipelineCreateInfo info{newer::make_structure_type(1000483007), pipeline};
  newer::PipelineBinaryKey result{newer::make_structure_type(1000483003)};
  EXPECT_EQ(device.get_command<newer::PFN_vkGetPipelineKeyKHR>("vkGetPipelineKeyKHR")(
                device.handle(), pipeline != nullptr ? &info : nullptr, &result),
            VK_SUCCESS);
  return {result.key, result.key + result.keySize};
}

TEST(Binaries, IdentifierOfCodeEqualsIdentifierOfModule) {
  const TestInstance instance(kMocked);
  TestDevice device(instance);
  std::set<Key> identifiers;
  // Unchanged, lowered, lowered for each pipeline, and with pipeline variants.
  for (const Words& code : {get_shader("plain.comp"), get_shader("constants.comp", "FIXED"),
                            get_shader("constants.comp"), get_shader("lengths.comp")}) {
    EXPECT_EQ(get_code_identifier(device, code), get_module_identifier(device, code));
    identifiers.insert(get_code_identifier(device, code));
  }
  identifiers.insert(get_code_identifier(device, get_shader("atomic64.comp")));
  EXPECT_EQ(identifiers.size(), 5);
}

// Every key that an application compares to decide whether its stored binaries are valid.
std::array<Key, 3> get_compatibility_keys(const LayerOptions& options = kMocked) {
  const TestInstance instance(options);
  VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT identifiers{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT};
  const VkPhysicalDeviceProperties properties = instance.get_properties(&identifiers);
  return {reinterpret<uint8_t>(properties.pipelineCacheUUID),
          reinterpret<uint8_t>(identifiers.shaderModuleIdentifierAlgorithmUUID),
          get_pipeline_key(TestDevice(instance), nullptr)};
}

TEST(Binaries, KeysDependOnTheSettingsThatAffectCode) {
  const auto default_keys = get_compatibility_keys();
  const auto expect_different_keys = [&](const auto& keys) {
    EXPECT_THAT(keys, testing::Pointwise(testing::Ne(), default_keys));
  };
  for (const auto& [name, value] :
       {std::pair{"FP64", "fast"}, {"FP16", "f32"}, {"SKIP", "int8"}, {"INLINE_BUDGET", "1"}}) {
    const ScopedEnvironmentVariable setting(std::string("VK_SPVLOWER_EMULATION_") + name, value);
    expect_different_keys(get_compatibility_keys());
  }
  LayerOptions without_layer = kMocked;
  without_layer.enable_layer = false;
  expect_different_keys(get_compatibility_keys(without_layer));

  const ScopedEnvironmentVariable log("VK_SPVLOWER_EMULATION_LOG", "true");
  EXPECT_EQ(get_compatibility_keys(), default_keys);
}

// The mock's key is the identifier of the code that it receives.
TEST(Binaries, PipelineKeyIsComputedFromLoweredCode) {
  const TestInstance instance(kMocked);
  TestDevice device(instance);
  const Words& code = get_shader("constants.comp", "FIXED");
  const VkShaderModuleCreateInfo chained = make_module_info(code);
  VkComputePipelineCreateInfo info = ComputeFixture(device).make_pipeline_info(VK_NULL_HANDLE);
  info.stage.pNext = &chained;
  const Key key = get_pipeline_key(device, &info);

  LayerOptions without_layer = kMocked;
  without_layer.enable_layer = false;
  const TestInstance native_instance(without_layer);
  EXPECT_NE(key, get_pipeline_key(TestDevice(native_instance), &info));
}

Key get_cache_data(TestDevice& device, const Key& initial_data) {
  const VkPipelineCache cache =
      device.create_object(vkCreatePipelineCache, vkDestroyPipelineCache,
                           {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0,
                            initial_data.size(), initial_data.data()});
  size_t size = 0;
  vkGetPipelineCacheData(device.handle(), cache, &size, nullptr);
  Key data(size);
  EXPECT_EQ(vkGetPipelineCacheData(device.handle(), cache, &size, data.data()), VK_SUCCESS);
  return data;
}

TEST(Binaries, CacheHeaderHasTheReportedUuid) {
  const TestInstance instance(kMocked);
  TestDevice device(instance);
  const Key data = get_cache_data(device, {});
  const auto header = reinterpret<VkPipelineCacheHeaderVersionOne>(data).at(0);
  EXPECT_THAT(header.pipelineCacheUUID,
              testing::ElementsAreArray(instance.get_properties().pipelineCacheUUID));
  // The mock rejects initial data that lacks the driver's own UUID.
  EXPECT_NO_THROW(get_cache_data(device, data));
}

}  // namespace
}  // namespace spvlower::test
