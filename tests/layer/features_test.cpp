// The features and properties that the layer reports, and their removal at device creation.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include "compute_fixture.hpp"

namespace spvlower::test {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::ThrowsMessage;

const std::vector<const char*> kAddedExtensions = {"VK_KHR_16bit_storage", "VK_KHR_8bit_storage",
                                                   "VK_KHR_shader_float16_int8"};

constexpr size_t kAddedInstructionExtensionCount = 3;  // See instructions_test.cpp.

// The structures of those extensions.
struct ExtensionFeatures {
  VkPhysicalDevice16BitStorageFeatures storage16{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDevice8BitStorageFeatures storage8{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, &storage16};
  VkPhysicalDeviceShaderFloat16Int8Features narrow{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, &storage8};
  VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &narrow};
};

std::string format_flags(std::initializer_list<VkBool32> flags) {
  std::string text;
  for (const VkBool32 flag : flags) text += std::to_string(flag);
  return text;
}

// One digit for each of the twelve features.
std::string format_features(const VkPhysicalDeviceFeatures& core, const auto& storage16,
                            const auto& storage8, const auto& narrow) {
  return format_flags({core.shaderInt64, core.shaderFloat64, core.shaderInt16, narrow.shaderInt8,
                       narrow.shaderFloat16, storage16.storageBuffer16BitAccess,
                       storage16.uniformAndStorageBuffer16BitAccess,
                       storage16.storagePushConstant16, storage16.storageInputOutput16,
                       storage8.storageBuffer8BitAccess, storage8.uniformAndStorageBuffer8BitAccess,
                       storage8.storagePushConstant8});
}

std::string format_features(const CoreFeatures& structure) {
  return format_features(structure.head.features, structure.v11, structure.v12, structure.v12);
}

bool is_in_layer(const TestDevice& device, const char* command) {
  Dl_info info{};
  EXPECT_NE(dladdr(device.get_command<void*>(command), &info), 0);
  return std::string(info.dli_fname).contains("VkLayer_spvlower");
}

TEST(Features, AllUnsupportedWithoutTheLayer) {
  EXPECT_EQ(format_features(CoreFeatures(TestInstance({.enable_layer = false}))), "000000000000");
}

TEST(Features, AllReportedInCoreStructures) {
  const TestInstance instance;
  const CoreFeatures features(instance);
  EXPECT_EQ(format_features(features), "111111111111");
  EXPECT_TRUE(features.v12.shaderSubgroupExtendedTypes);
  EXPECT_FALSE(features.v12.shaderBufferInt64Atomics || features.v12.shaderSharedInt64Atomics);
}

TEST(Features, ReportedThroughExtensionsInVulkan10) {
  const TestInstance instance({.api_version = VK_API_VERSION_1_0});
  EXPECT_THAT(instance.get_device_extensions(), IsSupersetOf(kAddedExtensions));
  ExtensionFeatures features;
  instance.get_command<PFN_vkGetPhysicalDeviceFeatures2>("vkGetPhysicalDeviceFeatures2KHR")(
      instance.physical_device(), &features.head);
  VkPhysicalDeviceFeatures core;
  vkGetPhysicalDeviceFeatures(instance.physical_device(), &core);
  EXPECT_EQ(format_features(core, features.storage16, features.storage8, features.narrow),
            "111111111111");

  DeviceOptions request{&features.narrow, kAddedExtensions, &core};
  request.extensions.push_back("VK_KHR_storage_buffer_storage_class");
  EXPECT_TRUE(is_in_layer(TestDevice(instance, request), "vkCreateShaderModule"));
}

TEST(Features, ShortExtensionListIsIncomplete) {
  const TestInstance instance;
  uint32_t total_count = 0;
  vkEnumerateDeviceExtensionProperties(instance.physical_device(), nullptr, &total_count, nullptr);
  EXPECT_EQ(total_count, TestInstance({.enable_layer = false}).get_device_extensions().size() +
                             kAddedExtensions.size() + kAddedInstructionExtensionCount);
  std::vector<VkExtensionProperties> list(total_count - 1);
  uint32_t count = total_count - 1;
  EXPECT_EQ(vkEnumerateDeviceExtensionProperties(instance.physical_device(), nullptr, &count,
                                                 list.data()),
            VK_INCOMPLETE);
  EXPECT_EQ(count, total_count - 1);
}

std::string format_float_controls(const auto& structure) {
  return format_flags(
      {structure.shaderDenormPreserveFloat64, structure.shaderRoundingModeRTEFloat64,
       structure.shaderSignedZeroInfNanPreserveFloat64, structure.shaderDenormFlushToZeroFloat64,
       structure.shaderRoundingModeRTZFloat64, structure.shaderDenormPreserveFloat16,
       structure.shaderRoundingModeRTEFloat16, structure.shaderSignedZeroInfNanPreserveFloat16,
       structure.shaderDenormFlushToZeroFloat16, structure.shaderRoundingModeRTZFloat16});
}

std::string query_float_controls() {
  VkPhysicalDeviceFloatControlsProperties extension{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                                          &extension};
  TestInstance().get_properties(&core);
  EXPECT_EQ(format_float_controls(extension), format_float_controls(core));
  return format_float_controls(core);
}

TEST(Features, FloatControlsFollowTheModes) {
  EXPECT_EQ(query_float_controls(), "1111111111");
  const ScopedEnvironmentVariable doubles("VK_SPVLOWER_EMULATION_FP64", "fast");
  EXPECT_EQ(query_float_controls(), "0000011111");
  const ScopedEnvironmentVariable halves("VK_SPVLOWER_EMULATION_FP16", "f32");
  EXPECT_EQ(query_float_controls(), "0000000000");
}

TEST(Features, WideFormatsAreVertexFormats) {
  const TestInstance instance;
  for (const VkFormat format : {VK_FORMAT_R64_UINT, VK_FORMAT_R64G64B64A64_SFLOAT}) {
    VkFormatProperties plain;
    vkGetPhysicalDeviceFormatProperties(instance.physical_device(), format, &plain);
    VkFormatProperties3 third{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 second{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &third};
    vkGetPhysicalDeviceFormatProperties2(instance.physical_device(), format, &second);
    EXPECT_EQ(plain.bufferFeatures, VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
    EXPECT_EQ(second.formatProperties.bufferFeatures, plain.bufferFeatures);
    EXPECT_EQ(third.bufferFeatures, plain.bufferFeatures);
  }
}

auto throws_result(VkResult result) {
  return ThrowsMessage<std::runtime_error>(HasSubstr("VkResult " + std::to_string(result)));
}

TEST(Features, ForcingInt64HidesItsAtomics) {
  ASSERT_TRUE(CoreFeatures(TestInstance(kNative)).v12.shaderBufferInt64Atomics);
  const TestInstance instance({.driver = Driver::kLavapipe, .force = "int64"});
  CoreFeatures features(instance);
  EXPECT_FALSE(features.v12.shaderBufferInt64Atomics);
  EXPECT_FALSE(instance.has_device_extension("VK_KHR_shader_atomic_int64"));
  features.v12.shaderBufferInt64Atomics = VK_TRUE;
  EXPECT_THAT([&] { TestDevice(instance, {features.chain()}); },
              throws_result(VK_ERROR_FEATURE_NOT_PRESENT));
}

TEST(Features, SkippedFeaturesAreNotReported) {
  const TestInstance instance({.skip = "float16,storage8"});
  EXPECT_EQ(format_features(CoreFeatures(instance)), "111101111000");
  EXPECT_FALSE(instance.has_device_extension("VK_KHR_8bit_storage"));
  TestDevice device(instance);
  const Constants constants;
  const VkSpecializationInfo values = constants.make_specialization_info();
  ComputeFixture compute(device);
  const VkShaderModule module = device.create_module(get_shader("constants.comp"));
  EXPECT_EQ(
      compute.run_shader(compute.create_pipeline(compute.make_pipeline_info(module, &values))),
      constants.get_expected_output());
}

TEST(Features, SkippedExtensionCannotBeEnabled) {
  const TestInstance instance({.skip = "storage8"});
  EXPECT_THAT([&] { TestDevice(instance, {nullptr, {"VK_KHR_8bit_storage"}}); },
              throws_result(VK_ERROR_EXTENSION_NOT_PRESENT));
}

TEST(Features, SkipOverridesForceAndKeepsNativeSupport) {
  const TestInstance instance({.driver = Driver::kLavapipe, .force = "all", .skip = "int64"});
  ASSERT_TRUE(CoreFeatures(instance).v12.shaderBufferInt64Atomics);
  TestDevice device(instance);
  EXPECT_EQ(ComputeFixture(device).run_shader(get_shader("atomic64.comp"))[0], 1);
}

TEST(Features, SkippingEverythingChangesNothing) {
  const TestInstance instance({.enable_validation = false, .skip = "all"});
  const TestInstance native({.enable_layer = false, .enable_validation = false});
  EXPECT_EQ(format_features(CoreFeatures(instance)), "000000000000");
  EXPECT_EQ(instance.get_device_extensions(), native.get_device_extensions());
  EXPECT_THAT(instance.get_properties().pipelineCacheUUID,
              testing::ElementsAreArray(native.get_properties().pipelineCacheUUID));
  EXPECT_FALSE(is_in_layer(TestDevice(instance), "vkCreateShaderModule"));
}

TEST(Features, RequestMayBeInReadOnlyMemory) {
  const TestInstance instance;
  constexpr size_t kPage = 4096;
  void* page = mmap(nullptr, kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto* features = new (page) CoreFeatures(instance);
  ASSERT_EQ(mprotect(page, kPage, PROT_READ), 0);
  {
    TestDevice device(instance, {features->chain(), kAddedExtensions});
    EXPECT_EQ(ComputeFixture(device).run_shader(get_shader("constants.comp", "FIXED"))[2], 11);
  }
  munmap(page, kPage);
}

TEST(Features, DeviceThatLacksNothingCallsTheDriverDirectly) {
  const TestInstance instance({.driver = Driver::kLavapipe, .enable_validation = false});
  const TestDevice capable(instance, {CoreFeatures(TestInstance(kNative)).chain()});
  const TestInstance lacking_instance({.enable_validation = false});
  const TestDevice lacking(lacking_instance);
  for (const char* command : {"vkCreateShaderModule", "vkCreateComputePipelines", "vkCreateBuffer",
                              "vkUpdateDescriptorSets", "vkCmdPushConstants"}) {
    EXPECT_FALSE(is_in_layer(capable, command)) << command;
    EXPECT_TRUE(is_in_layer(lacking, command)) << command;
  }
  EXPECT_FALSE(is_in_layer(lacking, "vkCmdCopyBuffer"));
}

}  // namespace
}  // namespace spvlower::test
