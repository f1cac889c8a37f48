#include "layer/pipeline_rewriter.hpp"

#include <format>
#include <utility>

#include "layer/diagnostics.hpp"
#include "layer/hooks/vertex_input.hpp"

namespace spvlower::layer {
namespace {

// The state subsets that `info` defines. Pointers to other state may be invalid.
VkGraphicsPipelineLibraryFlagsEXT get_state_subsets(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* subsets = find_in_chain<VkGraphicsPipelineLibraryCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT)) {
    return subsets->flags;
  }
  const auto* libraries = find_in_chain<VkPipelineLibraryCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  const bool links_libraries = libraries != nullptr && libraries->libraryCount > 0;
  const bool is_library = (get_pipeline_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
  return links_libraries || is_library ? 0 : ~VkFlags{0};
}

bool has_static_vertex_input(const VkGraphicsPipelineCreateInfo& info) {
  const VkGraphicsPipelineLibraryFlagsEXT subsets = get_state_subsets(info);
  if ((subsets & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) == 0) return false;
  const auto is_vertex = [](const auto& stage) {
    return stage.stage == VK_SHADER_STAGE_VERTEX_BIT;
  };
  if ((subsets & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT) != 0 &&
      std::ranges::none_of(std::span(info.pStages, info.stageCount), is_vertex)) {
    return false;
  }
  if (const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState) {
    const std::span states(dynamic->pDynamicStates, dynamic->dynamicStateCount);
    if (std::ranges::contains(states, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)) return false;
  }
  return info.pVertexInputState != nullptr;
}

const VkShaderModuleCreateInfo* find_chained_code(const VkPipelineShaderStageCreateInfo& stage) {
  return find_in_chain<VkShaderModuleCreateInfo>(stage.pNext,
                                                 VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
}

// The shader groups of VK_NV_device_generated_commands are passed on unchanged, so their modules
// must not be placeholders.
void check_shader_groups(const Device& device, const VkGraphicsPipelineCreateInfo& info) {
  const auto* groups = find_in_chain<VkGraphicsPipelineShaderGroupsCreateInfoNV>(
      info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
  if (groups == nullptr) return;
  for (const auto& group : std::span(groups->pGroups, groups->groupCount)) {
    for (const auto& stage : std::span(group.pStages, group.stageCount)) {
      const auto module = device.retained_modules.find(stage.module);
      if (module == nullptr || !module->is_placeholder) continue;
      throw VulkanError(
          VK_ERROR_UNKNOWN,
          "cannot lower shader " + get_shader_name(module->code) +
              ": it needs specialization values, and is in a VkGraphicsShaderGroupCreateInfoNV");
    }
  }
}

}  // namespace

Stages get_stages(const VkGraphicsPipelineCreateInfo& info) {
  constexpr VkFlags kShaderSubsets =
      VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
      VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
  if ((get_state_subsets(info) & kShaderSubsets) == 0) return {};
  return {info.pStages, info.stageCount};
}

Code get_input_code(const Device& device, const VkPipelineShaderStageCreateInfo& stage) {
  if (stage.module != VK_NULL_HANDLE) {
    const auto module = device.retained_modules.find(stage.module);
    return module != nullptr ? module->code : Code{};
  }
  const VkShaderModuleCreateInfo* chained = find_chained_code(stage);
  return chained != nullptr ? make_code_span(chained->pCode, chained->codeSize) : Code{};
}

PipelineRewriter::~PipelineRewriter() {
  for (VkShaderModule module : modules_) {
    device_.next.DestroyShaderModule(device_.handle, module, nullptr);
  }
}

VkComputePipelineCreateInfo PipelineRewriter::rewrite_pipeline(VkComputePipelineCreateInfo info) {
  info.stage = *rewrite_stages(get_stages(info));
  return info;
}

VkGraphicsPipelineCreateInfo PipelineRewriter::rewrite_pipeline(VkGraphicsPipelineCreateInfo info) {
  check_shader_groups(device_, info);
  if (const Stages stages = get_stages(info); !stages.empty())
    info.pStages = rewrite_stages(stages);
  if (has_static_vertex_input(info)) {
    info.pVertexInputState =
        remap_vertex_input(scratch_, device_.emulation, *info.pVertexInputState);
  }
  return info;
}

const VkPipelineShaderStageCreateInfo* PipelineRewriter::rewrite_stages(Stages stages) {
  const std::span copies = scratch_.copy(stages.data(), stages.size());
  for (VkPipelineShaderStageCreateInfo& stage : copies) {
    const auto module = device_.retained_modules.find(stage.module);
    if (module != nullptr && (module->is_placeholder || !corrections_.empty())) {
      replace_module(stage, module->code);
    } else if (stage.module == VK_NULL_HANDLE && find_chained_code(stage) != nullptr) {
      replace_chained_code(stage, get_input_code(device_, stage));
    } else {
      stage.pSpecializationInfo =
          filter_specialization(scratch_, device_.emulation, stage.pSpecializationInfo);
    }
  }
  return copies.data();
}

Code PipelineRewriter::lower_stage(VkPipelineShaderStageCreateInfo& stage, Code input_code) {
  if (!corrections_.empty()) {
    const std::vector<uint32_t> corrected = apply_length_corrections(input_code, corrections_);
    input_code = scratch_.copy(corrected.data(), corrected.size());
  }
  const Code code =
      lowered_code_.emplace_back(device_, input_code, stage.pSpecializationInfo).code();
  stage.pSpecializationInfo =
      filter_specialization(scratch_, device_.emulation, stage.pSpecializationInfo);
  return code;
}

void PipelineRewriter::replace_module(VkPipelineShaderStageCreateInfo& stage, Code input_code) {
  const VkShaderModuleCreateInfo info = make_module_info(lower_stage(stage, input_code));
  modules_.reserve(modules_.size() + 1);
  const VkResult result =
      device_.next.CreateShaderModule(device_.handle, &info, nullptr, &stage.module);
  if (result != VK_SUCCESS) {
    throw VulkanError(result,
                      "the driver rejected the lowered shader " + get_shader_name(input_code));
  }
  modules_.push_back(stage.module);
}

void PipelineRewriter::replace_chained_code(VkPipelineShaderStageCreateInfo& stage,
                                            Code input_code) {
  const Code code = lower_stage(stage, input_code);
  if (code.data() == input_code.data()) return;
  stage.pNext =
      copy_chain(scratch_, stage.pNext, find_chained_code(stage), [&](VkStructureType type) {
        if (const size_t size = get_structure_size(type)) return size;
        throw VulkanError(
            VK_ERROR_UNKNOWN,
            std::format(
                "cannot replace shader {}: it is chained after a structure with unknown sType {}",
                get_shader_name(input_code), std::to_underlying(type)));
      });
  auto& copy = *const_cast<VkShaderModuleCreateInfo*>(find_chained_code(stage));
  copy.pCode = code.data();
  copy.codeSize = code.size_bytes();
}

}  // namespace spvlower::layer
