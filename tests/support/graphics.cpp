#include "support/graphics.hpp"

namespace spvlower::test {
namespace {

struct DrawOptions {
  VkPrimitiveTopology topology;
  uint32_t vertex_count;
  VkRect2D area;
  VkViewport viewport;
  const ColorTarget* target = nullptr;
};

Owned<VkPipeline> create_graphics_pipeline(const Device& device, Resources& resources,
                                           const Stages& stages, const DrawOptions& options) {
  std::vector<VkPipelineShaderStageCreateInfo> shaders;
  for (const auto& [stage, module] : stages) {
    shaders.push_back(resources.add_stage(stage, module));
  }
  const VkPipelineVertexInputStateCreateInfo input = {
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = options.topology};
  const VkPipelineTessellationStateCreateInfo tessellation = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 1};
  const VkPipelineViewportStateCreateInfo view = {
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &options.viewport,
      1,
      &options.area};
  const VkPipelineRasterizationStateCreateInfo rasterization = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const uint32_t attachment_count = options.target != nullptr ? 1 : 0;
  const VkPipelineRenderingCreateInfo rendering = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = attachment_count,
      .pColorAttachmentFormats = options.target != nullptr ? &options.target->format : nullptr};
  const VkPipelineColorBlendAttachmentState attachment = {.colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = attachment_count,
      .pAttachments = &attachment};
  const VkGraphicsPipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = &rendering,
      .stageCount = get_count(shaders),
      .pStages = shaders.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pTessellationState = &tessellation,
      .pViewportState = &view,
      .pRasterizationState = &rasterization,
      .pMultisampleState = &multisample,
      .pColorBlendState = &blend,
      .layout = resources.layout()};
  const auto create = [](VkDevice handle, auto... arguments) {
    return vkCreateGraphicsPipelines(handle, VK_NULL_HANDLE, 1, arguments...);
  };
  return {device, create, vkDestroyPipeline, info};
}

void draw_vertices(const Device& device, const Stages& stages, const Dispatch& dispatch,
                   const DrawOptions& options) {
  Resources resources(device, dispatch);
  const VkRenderingAttachmentInfo attachment = {
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = options.target != nullptr ? options.target->view : VK_NULL_HANDLE,
      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                     .renderArea = options.area,
                                     .layerCount = 1,
                                     .colorAttachmentCount = options.target != nullptr ? 1U : 0U,
                                     .pColorAttachments = &attachment};
  const auto pipeline = create_graphics_pipeline(device, resources, stages, options);
  device.submit_commands([&](VkCommandBuffer commands) {
    vkCmdBeginRendering(commands, &rendering);
    resources.bind_pipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.get());
    vkCmdDraw(commands, options.vertex_count, 1, 0, 0);
    vkCmdEndRendering(commands);
  });
}

}  // namespace

void draw_points(const Device& device, const Stages& stages, const Dispatch& dispatch,
                 uint32_t point_count) {
  draw_vertices(device, stages, dispatch,
                {.topology = stages.contains(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
                                 ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                 : VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                 .vertex_count = point_count,
                 .area = {{0, 0}, {point_count, 1}},
                 .viewport = {0, 0, static_cast<float>(point_count), 1, 0, 1}});
}

void draw_triangle(const Device& device, const Stages& stages, const Dispatch& dispatch,
                   const ColorTarget& target) {
  const auto size = static_cast<float>(target.size);
  draw_vertices(device, stages, dispatch,
                {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                 .vertex_count = 3,
                 .area = {{0, 0}, {target.size, target.size}},
                 .viewport = {0, size, size, -size, 0, 1},
                 .target = &target});
}

}  // namespace spvlower::test
