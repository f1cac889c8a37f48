// length() of a runtime array reflects the range that the application bound, not the rounded one.
#include <gmock/gmock.h>

#include "compute_fixture.hpp"
#include "support/graphics.hpp"

namespace spvlower::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array<uint8_t, 23> kArrayBytes{};

// The output of shaders/lengths.comp.
ComputeFixture::Output get_expected_lengths(uint64_t range) {
  return {range, (range - 2) / 2, range / 3, range / 4};
}

struct LengthFixture {
  explicit LengthFixture(TestDevice& test_device, VkDescriptorSetLayoutCreateFlags flags = 0)
      : device(test_device), compute(device, flags) {}

  VkPipeline create_pipeline(const char* name, const char* define = "") {
    return compute.create_pipeline(
        compute.make_pipeline_info(device.create_module(get_shader(name, define))));
  }

  void write_range(VkDescriptorSet set, VkDeviceSize range, VkDeviceSize offset = 0) const {
    const VkDescriptorBufferInfo buffers[] = {compute.output(), {input.handle(), offset, range}};
    const VkWriteDescriptorSet writes[] = {make_storage_write(set, 0, buffers[0]),
                                           make_storage_write(set, 1, buffers[1])};
    vkUpdateDescriptorSets(device.handle(), 2, writes, 0, nullptr);
  }

  VkDescriptorSet create_set(VkDeviceSize range, VkDeviceSize offset = 0) {
    const VkDescriptorSet set = device.allocate_set(compute.set_layout());
    write_range(set, range, offset);
    return set;
  }

  ComputeFixture::Output run_pipeline(VkPipeline pipeline, VkDescriptorSet set) {
    return compute.dispatch_workgroup([&](VkCommandBuffer commands) {
      compute.bind_set(commands, set);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    });
  }

  TestDevice& device;
  ComputeFixture compute;
  const Buffer& input = device.create_buffer(get_bytes(kArrayBytes));
};

TEST(ArrayLength, ExactForEveryRange) {
  for (const LayerOptions& options : {kNative, LayerOptions{}, kForced}) {
    const TestInstance instance(options);
    TestDevice device(instance);
    LengthFixture test(device);
    const VkPipeline pipeline = test.create_pipeline("lengths.comp");
    const VkDescriptorSet set = test.create_set(4);
    for (VkDeviceSize range = 5; range <= 16; ++range) {
      test.write_range(set, range);
      EXPECT_EQ(test.run_pipeline(pipeline, set), get_expected_lengths(range)) << range;
    }
    EXPECT_EQ(test.run_pipeline(pipeline, test.create_set(VK_WHOLE_SIZE)),
              get_expected_lengths(23));
  }
}

TEST(ArrayLength, ExactForWholeSizeWithOffset) {
  const TestInstance instance(kForced);
  TestDevice device(instance);
  LengthFixture test(device);
  EXPECT_EQ(
      test.run_pipeline(test.create_pipeline("lengths.comp"), test.create_set(VK_WHOLE_SIZE, 16)),
      get_expected_lengths(7));
}

TEST(ArrayLength, ExactInShaderThatNeedsNoLowering) {
  const TestInstance instance;
  TestDevice device(instance);
  LengthFixture test(device);
  EXPECT_EQ(
      test.run_pipeline(test.create_pipeline("lengths.comp", "WORDS_ONLY"), test.create_set(7))[3],
      1);
}

TEST(ArrayLength, FollowsTheSetsOfOneCommandBuffer) {
  const TestInstance instance;
  TestDevice device(instance);
  LengthFixture test(device);
  const VkPipeline pipeline = test.create_pipeline("lengths.comp");
  for (const auto& [first_range, second_range] : {std::pair{7, 8}, {8, 7}, {5, 6}}) {
    const VkDescriptorSet sets[] = {test.create_set(first_range), test.create_set(second_range)};
    const auto output = test.compute.dispatch_workgroup([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      test.compute.bind_set(commands, sets[0]);
      vkCmdDispatch(commands, 0, 0, 0);
      test.compute.bind_set(commands, sets[1]);
    });
    EXPECT_EQ(output, get_expected_lengths(second_range));
  }
}

TEST(ArrayLength, VariantIsCreatedAfterItsInputsAreDestroyed) {
  const TestInstance instance;
  TestDevice device(instance);
  LengthFixture test(device);
  VkPipeline pipeline = VK_NULL_HANDLE;
  uint32_t bias = 100;
  {
    const VkDescriptorSetLayout set_layout = test.compute.set_layout();
    const Owned<VkPipelineLayout> layout(
        device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
        VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                   &set_layout});
    const Owned<VkShaderModule> module(device, vkCreateShaderModule, vkDestroyShaderModule,
                                       make_module_info(get_shader("lengths.comp")));
    const VkSpecializationMapEntry entry{0, 0, sizeof bias};
    const VkSpecializationInfo values{1, &entry, sizeof bias, &bias};
    VkComputePipelineCreateInfo info = test.compute.make_pipeline_info(module.get(), &values);
    info.layout = layout.get();
    pipeline = test.compute.create_pipeline(info);
  }
  bias = 0;
  EXPECT_THAT(test.run_pipeline(pipeline, test.create_set(7)), ElementsAre(7, 2, 2, 101));
}

TEST(ArrayLength, CopiedDescriptors) {
  const TestInstance instance;
  TestDevice device(instance);
  LengthFixture test(device);
  const VkPipeline pipeline = test.create_pipeline("lengths.comp");
  const VkDescriptorSet destination = test.create_set(5);
  for (const VkDeviceSize range : {7, 8}) {
    // The copy starts at binding 0 and continues in binding 1.
    const VkCopyDescriptorSet copy{.sType = VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                   .srcSet = test.create_set(range),
                                   .dstSet = destination,
                                   .descriptorCount = 2};
    vkUpdateDescriptorSets(device.handle(), 0, nullptr, 1, &copy);
    EXPECT_EQ(test.run_pipeline(pipeline, destination), get_expected_lengths(range));
  }
}

TEST(ArrayLength, DescriptorArrayWrittenWithTemplate) {
  const TestInstance instance;
  TestDevice device(instance);
  LengthFixture test(device);
  const VkDescriptorSet set = test.create_set(4);
  const VkDescriptorBufferInfo buffers[] = {{test.input.handle(), 0, 5},
                                            {test.input.handle(), 0, 11}};
  const VkDescriptorUpdateTemplateEntry entry{
      3, 0, 2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0, sizeof buffers[0]};
  const VkDescriptorUpdateTemplate update_template = device.create_object(
      vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
      {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
       VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET, test.compute.set_layout()});
  vkUpdateDescriptorSetWithTemplate(device.handle(), set, update_template, buffers);
  EXPECT_THAT(test.run_pipeline(test.create_pipeline("descriptor_array.comp"), set),
              ElementsAre(5, 11, 5, 11));
}

TEST(ArrayLength, IncrementallyPushedDescriptors) {
  const TestInstance instance(kForced);
  TestDevice device(instance, {CoreFeatures(instance).chain(), {"VK_KHR_push_descriptor"}});
  LengthFixture test(device, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
  const VkPipeline pipeline = test.create_pipeline("lengths.comp");
  const auto output = test.compute.dispatch_workgroup([&](VkCommandBuffer commands) {
    const auto push_buffer = [&](uint32_t binding, const VkDescriptorBufferInfo& buffer) {
      const VkWriteDescriptorSet write = make_storage_write({}, binding, buffer);
      device.get_command<PFN_vkCmdPushDescriptorSetKHR>("vkCmdPushDescriptorSetKHR")(
          commands, VK_PIPELINE_BIND_POINT_COMPUTE, test.compute.layout(), 0, 1, &write);
    };
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    push_buffer(1, {test.input.handle(), 0, 9});
    push_buffer(0, test.compute.output());
  });
  EXPECT_EQ(output, get_expected_lengths(9));
}

TEST(ArrayLength, ExactInGraphicsPipeline) {
  const TestInstance instance;
  const TestDevice device(instance);
  for (uint32_t size = 5; size <= 8; ++size) {
    const Buffer output(device, sizeof(ComputeFixture::Output));
    const Buffer input(device, size);
    draw_points(device, {{VK_SHADER_STAGE_VERTEX_BIT, get_shader("lengths.vert")}},
                {.bindings = {{{&output}}, {{&input}}}}, 1);
    EXPECT_THAT(reinterpret<uint32_t>(output.bytes().first(8)), ElementsAre(size, size / 4));
  }
}

// With descriptor buffers, the layer does not see which descriptor a dispatch uses.
TEST(ArrayLength, UncorrectableQueryIsRejectedOrReported) {
  TestInstance instance(kForcedWithoutValidation);
  if (!instance.has_device_extension("VK_EXT_descriptor_buffer"))
    GTEST_SKIP() << "lavapipe is too old";
  VkPhysicalDeviceDescriptorBufferFeaturesEXT features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT};
  TestDevice device(instance,
                    {CoreFeatures(instance, &features).chain(), {"VK_EXT_descriptor_buffer"}});
  ComputeFixture compute(device, VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT);
  const auto create_pipeline = [&](const char* define) {
    auto info =
        compute.make_pipeline_info(device.create_module(get_shader("lengths.comp", define)));
    info.flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    compute.create_pipeline(info);
  };
  EXPECT_THROW(create_pipeline(""), std::runtime_error);
  EXPECT_THAT(instance.take_messages(), ElementsAre(HasSubstr("uses descriptor buffers")));

  create_pipeline("WORDS_ONLY");
  LengthFixture test(device);
  test.create_set(8);
  EXPECT_THAT(instance.take_messages(), ElementsAre());
  test.create_set(7);
  test.create_set(6);
  EXPECT_THAT(instance.take_messages(), ElementsAre(HasSubstr("may be 1 too large")));
}

TEST(ArrayLength, UpdateAfterBindIsRejected) {
  TestInstance instance(kForced);
  CoreFeatures features(instance);
  features.v12.descriptorBindingStorageBufferUpdateAfterBind = VK_TRUE;
  TestDevice device(instance, {features.chain()});
  const VkDescriptorSetLayoutBinding bindings[] = {
      {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
      {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}};
  const VkDescriptorBindingFlags flags[] = {VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT, 0};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 2, flags};
  const VkDescriptorSetLayout set_layout = device.create_object(
      vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
      {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flags_info,
       VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, 2, bindings});
  ComputeFixture compute(device);
  auto info = compute.make_pipeline_info(device.create_module(get_shader("lengths.comp")));
  info.layout = device.create_object(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout});
  EXPECT_THROW(compute.create_pipeline(info), std::runtime_error);
  EXPECT_THAT(instance.take_messages(), ElementsAre(HasSubstr("UPDATE_AFTER_BIND")));
}

}  // namespace
}  // namespace spvlower::test
