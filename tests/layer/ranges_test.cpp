// Ranges that end inside a word. Robust buffer access is on, so a word that is partly out of range
// would read as zero.
#include <gmock/gmock.h>

#include "compute_fixture.hpp"
#include "layer/newer_vulkan.hpp"

namespace spvlower::test {
namespace {

namespace newer = layer::newer;
using testing::ElementsAre;
using testing::ElementsAreArray;

constexpr uint8_t kBytes[] = {1, 2, 3, 4, 5, 6, 7};
constexpr ComputeFixture::Output kExpectedOutput = {1, 5, 7};

// Seven bytes in a buffer, and a shader that reads and writes the last of them.
struct LastBytes {
  LastBytes(TestDevice& test_device, VkDescriptorSetLayoutCreateFlags flags,
            VkDeviceSize range = sizeof kBytes)
      : device(test_device),
        compute(device, flags),
        descriptors{compute.output(), {input.handle(), 0, range}} {}

  void expect_last_bytes_accessed(const RecordCommands& bind_descriptors) {
    std::ranges::copy(get_bytes(kBytes), input.bytes().begin());
    const VkPipeline pipeline = compute.create_pipeline(
        compute.make_pipeline_info(device.create_module(get_shader("last_bytes.comp"))));
    const ComputeFixture::Output output = compute.dispatch_workgroup([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      bind_descriptors(commands);
    });
    EXPECT_EQ(output, kExpectedOutput);
    EXPECT_THAT(reinterpret<uint8_t>(input.bytes()), ElementsAre(1, 2, 3, 4, 5, 99, 7));
  }

  std::array<VkWriteDescriptorSet, 2> make_writes(VkDescriptorSet set) const {
    return {make_storage_write(set, 0, descriptors[0]), make_storage_write(set, 1, descriptors[1])};
  }

  // Its data is `descriptors`, and its entries are in reverse order.
  VkDescriptorUpdateTemplate create_update_template(VkDescriptorUpdateTemplateType type) {
    const VkDescriptorUpdateTemplateEntry entries[] = {
        {1, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sizeof(VkDescriptorBufferInfo)},
        {0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0}};
    return device.create_object(
        vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 2, entries, type,
         compute.set_layout(), VK_PIPELINE_BIND_POINT_COMPUTE, compute.layout()});
  }

  TestDevice& device;
  ComputeFixture compute;
  const Buffer& input = device.create_buffer(get_bytes(kBytes));
  const VkDescriptorBufferInfo descriptors[2];
};

TEST(Ranges, WrittenDescriptors) {
  const TestInstance instance;
  TestDevice device(instance);
  for (const VkDeviceSize range : {VkDeviceSize{sizeof kBytes}, VkDeviceSize{VK_WHOLE_SIZE}}) {
    LastBytes test(device, 0, range);
    const VkDescriptorSet set = device.allocate_set(test.compute.set_layout());
    vkUpdateDescriptorSets(device.handle(), 2, test.make_writes(set).data(), 0, nullptr);
    test.expect_last_bytes_accessed(
        [&](VkCommandBuffer commands) { test.compute.bind_set(commands, set); });
  }
}

TEST(Ranges, UpdateTemplate) {
  const TestInstance instance;
  TestDevice device(instance);
  LastBytes test(device, 0);
  const VkDescriptorSet set = device.allocate_set(test.compute.set_layout());
  vkUpdateDescriptorSetWithTemplate(
      device.handle(), set,
      test.create_update_template(VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET),
      test.descriptors);
  test.expect_last_bytes_accessed(
      [&](VkCommandBuffer commands) { test.compute.bind_set(commands, set); });
}

constexpr auto kPushedSet = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
constexpr auto kPushedTemplate = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR;

TEST(Ranges, PushedDescriptors) {
  const TestInstance instance(kForced);
  TestDevice device(instance, {CoreFeatures(instance).chain(), {"VK_KHR_push_descriptor"}});
  LastBytes test(device, kPushedSet);
  test.expect_last_bytes_accessed([&](VkCommandBuffer commands) {
    device.get_command<PFN_vkCmdPushDescriptorSetKHR>("vkCmdPushDescriptorSetKHR")(
        commands, VK_PIPELINE_BIND_POINT_COMPUTE, test.compute.layout(), 0, 2,
        test.make_writes({}).data());
  });
  test.expect_last_bytes_accessed([&](VkCommandBuffer commands) {
    device.get_command<PFN_vkCmdPushDescriptorSetWithTemplateKHR>(
        "vkCmdPushDescriptorSetWithTemplateKHR")(commands,
                                                 test.create_update_template(kPushedTemplate),
                                                 test.compute.layout(), 0, test.descriptors);
  });
}

// Runs the shader on seven bytes of push constants, which `push` records.
ComputeFixture::Output run_with_push_constants(
    TestDevice& device, const std::function<void(VkCommandBuffer, VkPipelineLayout)>& push) {
  ComputeFixture compute(device, 0, sizeof kBytes);
  const VkPipeline pipeline = compute.create_pipeline(
      compute.make_pipeline_info(device.create_module(get_shader("last_bytes.comp", "PUSHED"))));
  return compute.run_shader([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    push(commands, compute.layout());
  });
}

TEST(Ranges, PushConstants) {
  const TestInstance instance;
  TestDevice device(instance);
  const auto push = [](VkCommandBuffer commands, VkPipelineLayout layout) {
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof kBytes, kBytes);
  };
  EXPECT_EQ(run_with_push_constants(device, push), kExpectedOutput);
}

TEST(Ranges, Maintenance6Commands) {
  const TestInstance instance(kForcedWithoutValidation);
  if (!instance.has_device_extension("VK_KHR_maintenance6")) GTEST_SKIP() << "lavapipe is too old";
  TestDevice device(instance, {CoreFeatures(instance).chain(),
                               {"VK_KHR_push_descriptor", "VK_KHR_maintenance6"}});
  LastBytes test(device, kPushedSet);
  test.expect_last_bytes_accessed([&](VkCommandBuffer commands) {
    const auto writes = test.make_writes({});
    const newer::PushDescriptorSetInfo info{.sType = newer::make_structure_type(1000545005),
                                            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                            .layout = test.compute.layout(),
                                            .descriptorWriteCount = 2,
                                            .pDescriptorWrites = writes.data()};
    device.get_command<newer::PFN_vkCmdPushDescriptorSet2>("vkCmdPushDescriptorSet2KHR")(commands,
                                                                                         &info);
  });
  test.expect_last_bytes_accessed([&](VkCommandBuffer commands) {
    const newer::PushDescriptorSetWithTemplateInfo info{
        .sType = newer::make_structure_type(1000545006),
        .descriptorUpdateTemplate = test.create_update_template(kPushedTemplate),
        .layout = test.compute.layout(),
        .pData = test.descriptors};
    device.get_command<newer::PFN_vkCmdPushDescriptorSetWithTemplate2>(
        "vkCmdPushDescriptorSetWithTemplate2KHR")(commands, &info);
  });
  const auto push = [&](VkCommandBuffer commands, VkPipelineLayout layout) {
    const newer::PushConstantsInfo info{.sType = newer::make_structure_type(1000545004),
                                        .layout = layout,
                                        .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                        .size = sizeof kBytes,
                                        .pValues = kBytes};
    device.get_command<newer::PFN_vkCmdPushConstants2>("vkCmdPushConstants2KHR")(commands, &info);
  };
  EXPECT_EQ(run_with_push_constants(device, push), kExpectedOutput);
}

// Whether ranges of 7 and 8 bytes give the same descriptor.
bool rounds_descriptor_buffer_ranges(const TestInstance& instance) {
  VkPhysicalDeviceDescriptorBufferFeaturesEXT features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT};
  TestDevice device(instance,
                    {CoreFeatures(instance, &features).chain(), {"VK_EXT_descriptor_buffer"}});
  VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
  instance.get_properties(&sizes);
  const VkDeviceAddress buffer_address = device.create_buffer(get_bytes(uint64_t{})).address();
  const auto get_descriptor = [&](VkDeviceSize range) {
    const VkDescriptorAddressInfoEXT address{VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT, nullptr,
                                             buffer_address, range};
    const VkDescriptorGetInfoEXT info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT,
                                      .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      .data = {.pStorageBuffer = &address}};
    std::vector<std::byte> bytes(sizes.robustStorageBufferDescriptorSize);
    device.get_command<PFN_vkGetDescriptorEXT>("vkGetDescriptorEXT")(device.handle(), &info,
                                                                     bytes.size(), bytes.data());
    return bytes;
  };
  return get_descriptor(7) == get_descriptor(8);
}

TEST(Ranges, DescriptorBuffers) {
  const TestInstance native(
      {.driver = Driver::kLavapipe, .enable_layer = false, .enable_validation = false});
  if (!native.has_device_extension("VK_EXT_descriptor_buffer"))
    GTEST_SKIP() << "lavapipe is too old";
  EXPECT_FALSE(rounds_descriptor_buffer_ranges(native));
  EXPECT_TRUE(rounds_descriptor_buffer_ranges(TestInstance(kForcedWithoutValidation)));
}

// Whether ranges of 7 and 8 bytes give the same descriptor.
bool rounds_descriptor_heap_ranges(const TestInstance& instance) {
  SingleFeature feature(1000135009);
  TestDevice device(instance, {CoreFeatures(instance, &feature).chain(),
                               {"VK_EXT_descriptor_heap", "VK_KHR_maintenance5"}});
  const VkDeviceAddress address = device.create_buffer(get_bytes(uint64_t{})).address();
  const auto get_descriptor = [&](VkDeviceSize size) {
    std::vector<std::byte> bytes(256);  // More than bufferDescriptorSize may be.
    const newer::DeviceAddressRange range{address, size};
    const newer::ResourceDescriptorInfo info{newer::make_structure_type(1000135002), nullptr,
                                             VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &range};
    const newer::HostAddressRange destination{bytes.data(), bytes.size()};
    EXPECT_EQ(device.get_command<newer::PFN_vkWriteResourceDescriptorsEXT>(
                  "vkWriteResourceDescriptorsEXT")(device.handle(), 1, &info, &destination),
              VK_SUCCESS);
    return bytes;
  };
  return get_descriptor(7) == get_descriptor(8);
}

TEST(Ranges, DescriptorHeaps) {
  const TestInstance native(
      {.driver = Driver::kLavapipe, .enable_layer = false, .enable_validation = false});
  if (!native.has_device_extension("VK_EXT_descriptor_heap")) GTEST_SKIP() << "lavapipe is too old";
  EXPECT_FALSE(rounds_descriptor_heap_ranges(native));
  EXPECT_TRUE(rounds_descriptor_heap_ranges(TestInstance(kForcedWithoutValidation)));
}

// Binds the first five bytes with robustBufferAccess2, and returns the buffer after the shader has
// stored to the sixth.
std::vector<uint8_t> store_past_range(const TestInstance& instance, const char* define) {
  VkPhysicalDeviceRobustness2FeaturesEXT robustness{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
  TestDevice device(instance,
                    {CoreFeatures(instance, &robustness).chain(), {"VK_EXT_robustness2"}});
  LastBytes test(device, 0, 5);
  const VkDescriptorSet set = device.allocate_set(test.compute.set_layout());
  vkUpdateDescriptorSets(device.handle(), 2, test.make_writes(set).data(), 0, nullptr);
  const VkPipeline pipeline = test.compute.create_pipeline(
      test.compute.make_pipeline_info(device.create_module(get_shader("last_bytes.comp", define))));
  test.compute.dispatch_workgroup([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    test.compute.bind_set(commands, set);
  });
  return reinterpret<uint8_t>(test.input.bytes());
}

std::array<VkDeviceSize, 2> get_robust_alignments(const TestInstance& instance) {
  VkPhysicalDeviceRobustness2PropertiesEXT properties{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_PROPERTIES_EXT};
  instance.get_properties(&properties);
  return {properties.robustStorageBufferAccessSizeAlignment,
          properties.robustUniformBufferAccessSizeAlignment};
}

// lavapipe lacks only storageInputOutput16.
TEST(Ranges, NotRoundedWithNativeBufferStorage) {
  ASSERT_THAT(get_robust_alignments(TestInstance(kNative)), ElementsAre(1, 1));
  for (const char* force : {"none", "int64,float64,int16,int8,float16"}) {
    const TestInstance instance({.driver = Driver::kLavapipe, .force = force});
    EXPECT_THAT(get_robust_alignments(instance), ElementsAre(1, 1)) << force;
    for (const char* define : {"", "MIXED"}) {
      EXPECT_THAT(store_past_range(instance, define), ElementsAreArray(kBytes))
          << force << ", " << define;
    }
  }
}

TEST(Ranges, RoundingIsReportedAsRobustAlignment) {
  const TestInstance instance(kForced);
  EXPECT_THAT(get_robust_alignments(instance), ElementsAre(4, 4));
  EXPECT_THAT(store_past_range(instance, ""), ElementsAre(1, 2, 3, 4, 5, 99, 7));
}

TEST(Ranges, FillOfWholeSizePreservesTrailingBytes) {
  const TestInstance instance;
  TestDevice device(instance);
  const Buffer& buffer = device.create_buffer(get_bytes(kBytes));
  device.submit_commands([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, buffer.handle(), 0, VK_WHOLE_SIZE, 0);
    vkCmdFillBuffer(commands, buffer.handle(), 4, VK_WHOLE_SIZE, 0);
  });
  EXPECT_THAT(reinterpret<uint8_t>(buffer.bytes()), ElementsAre(0, 0, 0, 0, 5, 6, 7));
}

TEST(Ranges, TexelViewOfAWholeBufferExcludesThePadding) {
  const TestInstance instance;
  TestDevice device(instance);
  ComputeFixture compute(device);
  const Buffer& buffer = device.create_buffer(get_bytes(kBytes));
  const VkBufferView view =
      device.create_object(vkCreateBufferView, vkDestroyBufferView,
                           {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, buffer.handle(),
                            VK_FORMAT_R8_UINT, 0, VK_WHOLE_SIZE});
  const VkDescriptorSet set = device.allocate_set(compute.set_layout());
  const VkDescriptorBufferInfo output = compute.output();
  VkWriteDescriptorSet writes[] = {make_storage_write(set, 0, output),
                                   make_storage_write(set, 2, output)};
  writes[1].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  writes[1].pTexelBufferView = &view;
  vkUpdateDescriptorSets(device.handle(), 2, writes, 0, nullptr);
  const VkPipeline pipeline = compute.create_pipeline(
      compute.make_pipeline_info(device.create_module(get_shader("texels.comp"))));
  const auto bind = [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    compute.bind_set(commands, set);
  };
  EXPECT_EQ(compute.dispatch_workgroup(bind)[0], sizeof kBytes);
}

}  // namespace
}  // namespace spvlower::test
