// Every command through which a shader reaches the driver.
#include <gmock/gmock.h>

#include <format>
#include <thread>

#include "compute_fixture.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Constants kDefaults = {0x100000003, 2.5, 11, -2};

// Code may be chained into a stage with this extension, as it may with maintenance5.
TestDevice create_chained_code_device(const TestInstance& instance) {
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
  return {instance,
          {CoreFeatures(instance, &libraries).chain(),
           {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library"}}};
}

TEST(Shaders, Module) {
  const TestInstance instance;
  TestDevice device(instance);
  ComputeFixture compute(device);
  EXPECT_EQ(compute.run_shader(get_shader("constants.comp", "FIXED")),
            kDefaults.get_expected_output());
  EXPECT_EQ(compute.run_shader(get_shader("plain.comp"))[0], 42);
}

TEST(Shaders, OneModuleWithSeveralSpecializations) {
  const TestInstance instance;
  TestDevice device(instance);
  ComputeFixture compute(device);
  const VkShaderModule module = device.create_module(get_shader("constants.comp"));
  for (const Constants& constants : {Constants{}, Constants{~uint64_t{4}, -1e-310, 0, 32767}}) {
    const VkSpecializationInfo values = constants.make_specialization_info();
    EXPECT_EQ(
        compute.run_shader(compute.create_pipeline(compute.make_pipeline_info(module, &values))),
        constants.get_expected_output());
  }
  EXPECT_EQ(compute.run_shader(compute.create_pipeline(compute.make_pipeline_info(module))),
            kDefaults.get_expected_output());
}

TEST(Shaders, NarrowValueForAConstantThatTheShaderLacks) {
  const TestInstance instance;
  TestDevice device(instance);
  ComputeFixture compute(device);
  const Constants constants;
  const VkSpecializationInfo values = constants.make_specialization_info();
  const VkShaderModule module = device.create_module(get_shader("plain.comp"));
  EXPECT_EQ(
      compute.run_shader(compute.create_pipeline(compute.make_pipeline_info(module, &values)))[0],
      42);
}

TEST(Shaders, CodeChainedAfterAnotherStructure) {
  const TestInstance instance(kForced);
  TestDevice device = create_chained_code_device(instance);
  ComputeFixture compute(device);
  const Words& original = get_shader("constants.comp");
  const VkShaderModuleCreateInfo code = make_module_info(original);
  const VkDebugUtilsObjectNameInfoEXT name{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           &code, VK_OBJECT_TYPE_SHADER_MODULE, 0, "chained"};
  const Constants constants;
  const VkSpecializationInfo values = constants.make_specialization_info();
  VkComputePipelineCreateInfo info = compute.make_pipeline_info(VK_NULL_HANDLE, &values);
  info.stage.pNext = &name;
  EXPECT_EQ(compute.run_shader(compute.create_pipeline(info)), constants.get_expected_output());
  EXPECT_EQ(name.pNext, &code);
  EXPECT_EQ(code.pCode, original.data());
}

// Validation fails if the driver is given doubles, as the layer did not enable them.
TEST(Shaders, RayTracingPipelineWithDeferredOperation) {
  const TestInstance instance(kForced);
  if (!instance.has_device_extension("VK_KHR_ray_tracing_pipeline"))
    GTEST_SKIP() << "lavapipe is too old";
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};
  TestDevice device(instance, {CoreFeatures(instance, &features).chain(),
                               {"VK_KHR_ray_tracing_pipeline", "VK_KHR_acceleration_structure",
                                "VK_KHR_deferred_host_operations"}});
  const ComputeFixture compute(device);
  VkPipelineShaderStageCreateInfo stage =
      compute.make_pipeline_info(device.create_module(get_shader("constants.rgen"))).stage;
  stage.stage = VK_SHADER_STAGE_RAYGEN_BIT_KHR;
  const VkRayTracingShaderGroupCreateInfoKHR group{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
      .closestHitShader = VK_SHADER_UNUSED_KHR,
      .anyHitShader = VK_SHADER_UNUSED_KHR,
      .intersectionShader = VK_SHADER_UNUSED_KHR};
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = 1,
      .pStages = &stage,
      .groupCount = 1,
      .pGroups = &group,
      .layout = compute.layout()};
  VkDeferredOperationKHR operation = VK_NULL_HANDLE;
  device.get_command<PFN_vkCreateDeferredOperationKHR>("vkCreateDeferredOperationKHR")(
      device.handle(), nullptr, &operation);
  device.adopt_object(operation, device.get_command<PFN_vkDestroyDeferredOperationKHR>(
                                     "vkDestroyDeferredOperationKHR"));
  VkPipeline pipeline = VK_NULL_HANDLE;
  EXPECT_EQ(
      device.get_command<PFN_vkCreateRayTracingPipelinesKHR>("vkCreateRayTracingPipelinesKHR")(
          device.handle(), operation, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
      VK_OPERATION_NOT_DEFERRED_KHR);
  EXPECT_NE(device.adopt_object(pipeline, vkDestroyPipeline), VkPipeline{});
}

TEST(Shaders, ModuleThatCannotBeLoweredFailsWithTheDiagnostic) {
  TestInstance instance;
  const TestDevice device(instance);
  const VkShaderModuleCreateInfo info = make_module_info(get_shader("atomic64.comp"));
  VkShaderModule module = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateShaderModule(device.handle(), &info, nullptr, &module), VK_ERROR_UNKNOWN);
  EXPECT_THAT(instance.take_messages(), ElementsAre(HasSubstr("OpAtomicIAdd")));
}

TEST(Shaders, FailedPipelineStopsBatchOnlyWithEarlyReturn) {
  TestInstance instance;
  TestDevice device = create_chained_code_device(instance);
  ComputeFixture compute(device);
  const VkShaderModuleCreateInfo unsupported_code = make_module_info(get_shader("atomic64.comp"));
  VkComputePipelineCreateInfo infos[] = {
      compute.make_pipeline_info(VK_NULL_HANDLE),
      compute.make_pipeline_info(device.create_module(get_shader("plain.comp"))),
      compute.make_pipeline_info(device.create_module(get_shader("constants.comp")))};
  infos[0].stage.pNext = &unsupported_code;
  infos[1].flags = VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
  infos[2].flags = VK_PIPELINE_CREATE_DERIVATIVE_BIT;
  infos[2].basePipelineIndex = 1;
  VkPipeline pipelines[3];
  const auto create_batch = [&] {
    EXPECT_EQ(
        vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 3, infos, nullptr, pipelines),
        VK_ERROR_UNKNOWN);
    EXPECT_THAT(instance.take_messages(), ElementsAre(HasSubstr("OpAtomicIAdd")));
  };

  create_batch();
  EXPECT_EQ(pipelines[0], VkPipeline{});
  EXPECT_EQ(compute.run_shader(device.adopt_object(pipelines[1], vkDestroyPipeline))[0], 42);
  EXPECT_EQ(compute.run_shader(device.adopt_object(pipelines[2], vkDestroyPipeline)),
            kDefaults.get_expected_output());

  infos[0].flags = VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
  create_batch();
  EXPECT_THAT(pipelines, testing::Each(VkPipeline{}));
}

// lavapipe has 16-bit buffers, but no 16-bit inputs and outputs.
TEST(Shaders, LoweredOnlyForTheMissingStorageClass) {
  if (CoreFeatures(TestInstance(kNative)).v11.storageInputOutput16)
    GTEST_SKIP() << "it has them now";
  const TemporaryDirectory directory;
  const ScopedEnvironmentVariable dump("VK_SPVLOWER_EMULATION_DUMP", directory.path().string());
  const TestInstance instance({.driver = Driver::kLavapipe});
  TestDevice device(instance);
  device.create_module(get_shader("halves.vert"));
  EXPECT_TRUE(std::filesystem::is_empty(directory.path()));
  device.create_module(get_shader("halves.vert", "OUTPUT"));
  EXPECT_FALSE(std::filesystem::is_empty(directory.path()));
}

// SwiftShader supports none of these modes, and validation fails if one reaches it.
TEST(Shaders, FloatControlWithoutValuesOfItsWidthIsRemoved) {
  const TestInstance instance;
  TestDevice device(instance);
  ComputeFixture compute(device);
  for (const char* mode : {"DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve",
                           "RoundingModeRTE", "RoundingModeRTZ"}) {
    for (const int width : {16, 64}) {
      const std::string text = read_file(SPVLOWER_LAYER_SHADERS "/float_control.spvasm.in");
      EXPECT_EQ(compute.run_shader(
                    assemble_module(std::vformat(text, std::make_format_args(mode, width))))[0],
                42)
          << mode << " " << width;
    }
  }
}

TEST(Shaders, VariablePointersIntoEmulatedStorage) {
  const TestInstance instance(kForced);
  ASSERT_TRUE(CoreFeatures(instance).v11.variablePointers);
  TestDevice device(instance);
  const ComputeFixture::Output expected = {0x1234'0000'0000, 0x56'00, 0, 0};
  EXPECT_EQ(ComputeFixture(device).run_shader(get_shader("variable_pointers.spvasm")), expected);
}

TEST(Shaders, SeveralInstancesDevicesAndThreads) {
  const Words& code = get_shader("constants.comp");
  const TestInstance instances[] = {TestInstance(), TestInstance(kForced)};
  TestDevice shared(instances[0]);
  const ComputeFixture shared_compute(shared);
  const auto run_thread = [&](const TestInstance& instance, uint64_t wide) {
    TestDevice device(instance);
    ComputeFixture compute(device);
    const Constants constants{wide};
    const VkSpecializationInfo values = constants.make_specialization_info();
    EXPECT_EQ(compute.run_shader(compute.create_pipeline(
                  compute.make_pipeline_info(device.create_module(code), &values))),
              constants.get_expected_output());

    const VkShaderModuleCreateInfo info = make_module_info(code);
    for (int iteration = 0; iteration < 10; ++iteration) {
      VkShaderModule module = VK_NULL_HANDLE;
      check_result(vkCreateShaderModule(shared.handle(), &info, nullptr, &module),
                   "vkCreateShaderModule");
      const VkComputePipelineCreateInfo stage = shared_compute.make_pipeline_info(module, &values);
      VkPipeline pipeline = VK_NULL_HANDLE;
      EXPECT_EQ(vkCreateComputePipelines(shared.handle(), {}, 1, &stage, nullptr, &pipeline),
                VK_SUCCESS);
      vkDestroyPipeline(shared.handle(), pipeline, nullptr);
      vkDestroyShaderModule(shared.handle(), module, nullptr);
    }
  };
  std::vector<std::jthread> threads;
  for (uint64_t index = 0; index < 4; ++index) {
    threads.emplace_back(run_thread, std::cref(instances[index % 2]), 0xfedcba9876543210 + index);
  }
}

}  // namespace
}  // namespace spvlower::test
