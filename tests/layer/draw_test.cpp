// A draw with doubles as vertex attributes, flat varyings, uniforms, push constants and a
// specialization constant, against lavapipe's own doubles.
#include <gtest/gtest.h>

#include <array>
#include <set>

#include "fixtures.hpp"

namespace spvlower::test {
namespace {

constexpr uint32_t kSize = 32;
constexpr VkRect2D kArea = {{0, 0}, {kSize, kSize}};
constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_UINT;
constexpr VkShaderStageFlags kStages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr double kOrigin = 1e12;

struct Vertex {
  double position[2], tint[3], weight, plane[4];
};

// No edge passes through a pixel's centre, where drivers may differ.
constexpr Vertex kVertices[] = {
    {{kOrigin - 15, kOrigin - 14}, {0.1, 0.2, 0.3}, 1.7, {0.3, -0.7, 1e-9, 3}},
    {{kOrigin + 14, kOrigin - 12}},
    {{kOrigin - 12, kOrigin + 14}},
    {{kOrigin + 15, kOrigin + 15}, {1e100, -3e99, 7e101}, -1e102, {1e-3, 1.1, -5, 0.7}},
    {{kOrigin - 10, kOrigin + 13}},
    {{kOrigin + 12, kOrigin - 9}},
};
constexpr double kScene[] = {2.0 / kSize, 0, 0, 2.0 / kSize, 0.9, 0.8, 1.0 / 3, 0.05};
constexpr double kView[] = {kOrigin, kOrigin, 1.3};
constexpr double kBias = 1.0 / 7;

constexpr VkVertexInputAttributeDescription kDoubles[] = {
    {0, 0, VK_FORMAT_R64G64_SFLOAT, offsetof(Vertex, position)},
    {1, 0, VK_FORMAT_R64G64B64_SFLOAT, offsetof(Vertex, tint)},
    {3, 0, VK_FORMAT_R64_SFLOAT, offsetof(Vertex, weight)},
    {4, 0, VK_FORMAT_R64G64B64A64_SFLOAT, offsetof(Vertex, plane)},
};
constexpr VkVertexInputAttributeDescription kWords[] = {
    {0, 0, kFormat, 0},  {1, 0, kFormat, 16}, {2, 0, kFormat, 32},
    {3, 0, kFormat, 48}, {4, 0, kFormat, 64},
};

enum class PipelineKind { kWords, kMonolithic, kLibraries, kDynamicInput };

using Image = std::vector<std::array<uint32_t, 4>>;

VkPipeline create_pipeline(TestDevice& device, const VkGraphicsPipelineCreateInfo& info) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  check_result(
      vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
      "vkCreateGraphicsPipelines");
  return device.adopt_object(pipeline, vkDestroyPipeline);
}

VkPipeline link_libraries(TestDevice& device, const VkGraphicsPipelineCreateInfo& monolithic) {
  const auto create_library = [&](VkGraphicsPipelineLibraryFlagsEXT subset, uint32_t first,
                                  uint32_t count) {
    const bool has_output =
        subset == VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    const VkGraphicsPipelineLibraryCreateInfoEXT subsets{
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        has_output ? const_cast<void*>(monolithic.pNext) : nullptr, subset};
    VkGraphicsPipelineCreateInfo info = monolithic;
    info.pNext = &subsets;
    info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    info.pStages += first;
    info.stageCount = count;
    return create_pipeline(device, info);
  };
  const VkPipeline libraries[] = {
      create_library(VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT, 0, 0),
      create_library(VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT, 0, 1),
      create_library(VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, 1, 1),
      create_library(VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT, 0, 0)};
  const VkPipelineLibraryCreateInfoKHR list{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                            nullptr, 4, libraries};
  return create_pipeline(device,
                         {.sType = monolithic.sType, .pNext = &list, .layout = monolithic.layout});
}

VkPipeline create_scene_pipeline(TestDevice& device, VkPipelineLayout layout, PipelineKind kind) {
  const VkSpecializationMapEntry entry{0, 0, sizeof kBias};
  const VkSpecializationInfo bias{1, &entry, sizeof kBias, &kBias};
  const VkPipelineShaderStageCreateInfo stages[] = {
      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT,
       device.create_module(
           get_shader("large_coordinates.vert", kind == PipelineKind::kWords ? "WORDS" : "")),
       "main"},
      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
       VK_SHADER_STAGE_FRAGMENT_BIT, device.create_module(get_shader("large_coordinates.frag")),
       "main", &bias}};
  const VkVertexInputBindingDescription binding{0, sizeof(Vertex)};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = kind == PipelineKind::kWords ? 5U : 4U,
      .pVertexAttributeDescriptions = kind == PipelineKind::kWords ? kWords : kDoubles};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, kSize, kSize, 0, 1};
  const VkPipelineViewportStateCreateInfo viewports{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &kArea};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  const VkPipelineColorBlendAttachmentState attachment{.colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &attachment};
  const VkDynamicState dynamic_input = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
  const VkPipelineDynamicStateCreateInfo dynamic{
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 1, &dynamic_input};
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr, 0, 1, &kFormat};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = &rendering,
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState = kind == PipelineKind::kDynamicInput ? nullptr : &input,
      .pInputAssemblyState = &assembly,
      .pViewportState = &viewports,
      .pRasterizationState = &rasterization,
      .pMultisampleState = &samples,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .pDynamicState = kind == PipelineKind::kDynamicInput ? &dynamic : nullptr,
      .layout = layout};
  return kind == PipelineKind::kLibraries ? link_libraries(device, info)
                                          : create_pipeline(device, info);
}

void set_vertex_input(const TestDevice& device, VkCommandBuffer commands) {
  const VkVertexInputBindingDescription2EXT binding{
      .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
      .stride = sizeof(Vertex),
      .divisor = 1};
  std::vector<VkVertexInputAttributeDescription2EXT> attributes;
  for (const VkVertexInputAttributeDescription& attribute : kDoubles) {
    attributes.push_back({VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, nullptr,
                          attribute.location, attribute.binding, attribute.format,
                          attribute.offset});
  }
  device.get_command<PFN_vkCmdSetVertexInputEXT>("vkCmdSetVertexInputEXT")(
      commands, 1, &binding, std::size(kDoubles), attributes.data());
}

// Clears an image, lets `record` draw into it, and reads it back.
Image render_image(TestDevice& device, const std::function<void(VkCommandBuffer)>& record) {
  const VkImage image = device.create_object(
      vkCreateImage, vkDestroyImage,
      {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
       .imageType = VK_IMAGE_TYPE_2D,
       .format = kFormat,
       .extent = {kSize, kSize, 1},
       .mipLevels = 1,
       .arrayLayers = 1,
       .samples = VK_SAMPLE_COUNT_1_BIT,
       .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device.handle(), image, &requirements);
  const VkDeviceMemory memory = device.create_object(vkAllocateMemory, vkFreeMemory,
                                                     device.make_allocate_info(requirements, 0));
  check_result(vkBindImageMemory(device.handle(), image, memory, 0), "vkBindImageMemory");
  const VkImageSubresourceRange subresources{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  const VkRenderingAttachmentInfo attachment{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = device.create_object(
          vkCreateImageView, vkDestroyImageView,
          {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, VK_IMAGE_VIEW_TYPE_2D,
           kFormat, VkComponentMapping{}, subresources}),
      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering{
      VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, kArea, 1, 0, 1, &attachment};
  const Image blank(size_t{kSize} * kSize);
  const Buffer& pixels = device.create_buffer(std::as_bytes(std::span(blank)));
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {kSize, kSize, 1}};
  device.submit_commands([&](VkCommandBuffer commands) {
    const auto record_barrier = [&](VkImageLayout old_layout) {
      const VkImageMemoryBarrier barrier{
          .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
          .oldLayout = old_layout,
          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
          .image = image,
          .subresourceRange = subresources};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &barrier);
    };
    record_barrier(VK_IMAGE_LAYOUT_UNDEFINED);
    vkCmdBeginRendering(commands, &rendering);
    record(commands);
    vkCmdEndRendering(commands);
    record_barrier(VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, pixels.handle(), 1, &region);
  });
  return reinterpret<Image::value_type>(pixels.bytes());
}

Image draw_scene(const LayerOptions& options, PipelineKind kind) {
  const TestInstance instance(options);
  VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT dynamic{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT};
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, &dynamic};
  TestDevice device(instance, {CoreFeatures(instance, &libraries).chain(),
                               {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library",
                                "VK_EXT_vertex_input_dynamic_state"}});

  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, kStages};
  const VkDescriptorSetLayout set_layout = device.create_object(
      vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
      {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
  const VkPushConstantRange range{kStages, 0, sizeof kView};
  const VkPipelineLayout layout = device.create_object(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &range});
  const VkDescriptorBufferInfo scene{device.create_buffer(get_bytes(kScene)).handle(), 0,
                                     sizeof kScene};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = device.allocate_set(set_layout),
                                   .descriptorCount = 1,
                                   .descriptorType = binding.descriptorType,
                                   .pBufferInfo = &scene};
  vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
  const VkBuffer vertices = device.create_buffer(get_bytes(kVertices)).handle();
  const VkDeviceSize offset = 0;
  const VkPipeline pipeline = create_scene_pipeline(device, layout, kind);

  return render_image(device, [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &write.dstSet,
                            0, nullptr);
    vkCmdPushConstants(commands, layout, kStages, 0, sizeof kView, kView);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &offset);
    if (kind == PipelineKind::kDynamicInput) set_vertex_input(device, commands);
    vkCmdDraw(commands, std::size(kVertices), 1, 0, 0);
  });
}

void expect_native_image(const Image& actual) {
  static const Image native = draw_scene(kNative, PipelineKind::kWords);
  ASSERT_GT(std::set(native.begin(), native.end()).size(), native.size() / 2);
  for (size_t index = 0; index < native.size(); ++index) {
    ASSERT_EQ(actual[index], native[index]) << "pixel " << index % kSize << ", " << index / kSize;
  }
}

TEST(Draw, MonolithicPipeline) { expect_native_image(draw_scene({}, PipelineKind::kMonolithic)); }
TEST(Draw, PipelineLibraries) { expect_native_image(draw_scene({}, PipelineKind::kLibraries)); }
TEST(Draw, DynamicVertexInput) { expect_native_image(draw_scene({}, PipelineKind::kDynamicInput)); }
TEST(Draw, ForcedOnLavapipe) {
  expect_native_image(draw_scene(kForced, PipelineKind::kMonolithic));
}

}  // namespace
}  // namespace spvlower::test
