// Tracks the bound pipelines and descriptor sets, and binds the pipeline variant with the matching
// array length corrections before each draw and dispatch.
#include "layer/hooks/command_buffers.hpp"

#include "layer/hooks/hook.hpp"

namespace spvlower::layer {
namespace {

constexpr VkShaderStageFlags kGraphicsStages =
    VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;

// Calls visit(command_buffer, bind_point, state) for each tracked bind point of `stages`.
template <class Visit>
void for_each_bind_point(const Device& device, VkCommandBuffer commands, VkShaderStageFlags stages,
                         const Visit& visit) {
  const auto command_buffer = device.tracked.command_buffers.find(commands);
  if (command_buffer == nullptr) return;
  for (const auto bind_point : {VK_PIPELINE_BIND_POINT_GRAPHICS, VK_PIPELINE_BIND_POINT_COMPUTE}) {
    if ((stages & get_shader_stages(bind_point)) == 0) continue;
    visit(*command_buffer, bind_point, command_buffer->bind_points[bind_point]);
  }
}

VkResult begin_commands(Device& device, VkCommandBuffer commands,
                        const VkCommandBufferBeginInfo* info) {
  device.tracked.command_buffers.emplace(commands);
  return device.next.BeginCommandBuffer(commands, info);
}

VkResult end_commands(Device& device, VkCommandBuffer commands) {
  const auto state = device.tracked.command_buffers.erase(commands);
  const VkResult result = device.next.EndCommandBuffer(commands);
  return state != nullptr && state->result != VK_SUCCESS ? state->result : result;
}

// VK_NULL_HANDLE for `pipeline` stops the selection of variants.
void record_pipeline(const Device& device, VkCommandBuffer commands, VkShaderStageFlags stages,
                     VkPipeline pipeline) {
  if (!device.tracked.has_variants) return;
  for_each_bind_point(device, commands, stages, [&](auto&, auto, BindPointState& state) {
    state.application_pipeline = state.driver_pipeline = pipeline;
    state.variants = device.tracked.pipelines.find(pipeline);
  });
}

void bind_pipeline(Device& device, VkCommandBuffer commands, VkPipelineBindPoint bind_point,
                   VkPipeline pipeline) {
  record_pipeline(device, commands, get_shader_stages(bind_point), pipeline);
  device.next.CmdBindPipeline(commands, bind_point, pipeline);
}

void bind_shader_group(Device& device, VkCommandBuffer commands, VkPipelineBindPoint bind_point,
                       VkPipeline pipeline, uint32_t group_index) {
  record_pipeline(device, commands, get_shader_stages(bind_point), pipeline);
  device.next.CmdBindPipelineShaderGroupNV(commands, bind_point, pipeline, group_index);
}

void bind_shaders(Device& device, VkCommandBuffer commands, uint32_t stage_count,
                  const VkShaderStageFlagBits* stages, const newer::Shader* shaders) {
  for (const VkShaderStageFlagBits stage : std::span(stages, stage_count)) {
    record_pipeline(device, commands, stage, VK_NULL_HANDLE);
  }
  device.next.CmdBindShadersEXT(commands, stage_count, stages, shaders);
}

void record_sets(const Device& device, VkCommandBuffer commands, VkShaderStageFlags stages,
                 uint32_t first_set, std::span<const VkDescriptorSet> sets) {
  for_each_bind_point(device, commands, stages, [&](auto&, auto, BindPointState& state) {
    for (uint32_t number = first_set; VkDescriptorSet set : sets) {
      state.sets[number++] = {device.tracked.sets.find(set), nullptr};
    }
  });
}

void bind_sets(Device& device, VkCommandBuffer commands, VkPipelineBindPoint bind_point,
               VkPipelineLayout layout, uint32_t first_set, uint32_t set_count,
               const VkDescriptorSet* sets, uint32_t offset_count, const uint32_t* offsets) {
  record_sets(device, commands, get_shader_stages(bind_point), first_set, {sets, set_count});
  device.next.CmdBindDescriptorSets(commands, bind_point, layout, first_set, set_count, sets,
                                    offset_count, offsets);
}

void bind_sets2(Device& device, VkCommandBuffer commands,
                const newer::BindDescriptorSetsInfo* info) {
  record_sets(device, commands, info->stageFlags, info->firstSet,
              {info->pDescriptorSets, info->descriptorSetCount});
  device.next.CmdBindDescriptorSets2(commands, info);
}

VkPipeline select_variant(const BindPointState& state) {
  PipelineVariants& variants = *state.variants;
  LengthCorrections corrections;
  for (const RuntimeArray& array : variants.arrays) {
    const auto bound = state.sets.find(array.set);
    if (bound != state.sets.end() && bound->second.set != nullptr) {
      bound->second.set->append_corrections(array, corrections);
    }
  }
  if (corrections.empty()) return state.application_pipeline;
  const std::lock_guard lock(variants.mutex);
  VkPipeline& variant = variants.pipelines[corrections];
  if (variant == VK_NULL_HANDLE) variant = variants.create_variant(corrections);
  return variant;
}

void bind_variants(const Device& device, VkCommandBuffer commands, VkShaderStageFlags stages) {
  if (!device.tracked.has_variants) return;
  const auto bind_variant = [&](CommandBuffer& command_buffer, VkPipelineBindPoint bind_point,
                                BindPointState& state) {
    if (state.variants == nullptr || command_buffer.result != VK_SUCCESS) return;
    command_buffer.result = device.catch_errors([&] {
      const VkPipeline variant = select_variant(state);
      if (std::exchange(state.driver_pipeline, variant) != variant) {
        device.next.CmdBindPipeline(commands, bind_point, variant);
      }
      return VK_SUCCESS;
    });
  };
  for_each_bind_point(device, commands, stages, bind_variant);
}

// The hook for a draw or dispatch command. `kCommand` is its member of DeviceCommands.
template <VkShaderStageFlags kStages, auto kCommand>
struct ActionHook;

template <VkShaderStageFlags kStages, class... Arguments,
          void (VKAPI_PTR* DeviceCommands::*kCommand)(VkCommandBuffer, Arguments...)>
struct ActionHook<kStages, kCommand> {
  static void record_command(Device& device, VkCommandBuffer commands, Arguments... arguments) {
    bind_variants(device, commands, kStages);
    (device.next.*kCommand)(commands, arguments...);
  }
};

void execute_generated(Device& device, VkCommandBuffer commands, VkBool32 is_preprocessed,
                       const newer::GeneratedCommandsInfo* info) {
  bind_variants(device, commands, info->shaderStages);
  device.next.CmdExecuteGeneratedCommandsEXT(commands, is_preprocessed, info);
}

void preprocess_generated(Device& device, VkCommandBuffer commands,
                          const newer::GeneratedCommandsInfo* info,
                          VkCommandBuffer state_commands) {
  bind_variants(device, state_commands, info->shaderStages);
  device.next.CmdPreprocessGeneratedCommandsEXT(commands, info, state_commands);
}

}  // namespace

VkShaderStageFlags get_shader_stages(VkPipelineBindPoint bind_point) {
  if (bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS) return kGraphicsStages;
  return bind_point == VK_PIPELINE_BIND_POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT : 0;
}

DescriptorSets bind_push_sets(Device& device, VkCommandBuffer commands, VkShaderStageFlags stages,
                              VkPipelineLayout layout, uint32_t set) {
  DescriptorSets targets;
  const auto pipeline_layout = device.tracked.pipeline_layouts.find(layout);
  const auto set_layout =
      pipeline_layout != nullptr ? pipeline_layout->get_set_layout(set) : nullptr;
  if (set_layout == nullptr) return targets;
  for_each_bind_point(device, commands, stages, [&](auto&, auto bind_point, BindPointState& state) {
    // Pushes with identically defined layouts update the same descriptors incrementally.
    BindPointState::BoundSet& bound = state.sets[set];
    if (bound.push_layout == nullptr || *bound.push_layout != *set_layout) {
      bound = {std::make_shared<DescriptorSet>(set_layout), set_layout};
    }
    targets[bind_point] = bound.set;
  });
  return targets;
}

#define DRAW_HOOK(scope, name) \
  SPVLOWER_DEVICE_HOOK(name, (ActionHook<kGraphicsStages, &DeviceCommands::name>::record_command)),
#define DISPATCH_HOOK(scope, name) \
  SPVLOWER_DEVICE_HOOK(            \
      name, (ActionHook<VK_SHADER_STAGE_COMPUTE_BIT, &DeviceCommands::name>::record_command)),

Hooks get_command_buffer_hooks() {
  static const Hook hooks[] = {
      SPVLOWER_DEVICE_HOOK(BeginCommandBuffer, begin_commands),
      SPVLOWER_DEVICE_HOOK(EndCommandBuffer, end_commands),
      SPVLOWER_DEVICE_HOOK(CmdBindPipeline, bind_pipeline),
      SPVLOWER_DEVICE_HOOK(CmdBindPipelineShaderGroupNV, bind_shader_group),
      SPVLOWER_DEVICE_HOOK(CmdBindShadersEXT, bind_shaders),
      SPVLOWER_DEVICE_HOOK(CmdBindDescriptorSets, bind_sets),
      SPVLOWER_DEVICE_HOOK(CmdBindDescriptorSets2, bind_sets2),
      SPVLOWER_DEVICE_HOOK(CmdExecuteGeneratedCommandsEXT, execute_generated),
      SPVLOWER_DEVICE_HOOK(CmdPreprocessGeneratedCommandsEXT, preprocess_generated),
      SPVLOWER_DRAW_COMMANDS(DRAW_HOOK) SPVLOWER_DISPATCH_COMMANDS(DISPATCH_HOOK)};
  return hooks;
}

}  // namespace spvlower::layer
