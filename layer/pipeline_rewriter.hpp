// Rewrites pipeline create infos: retained modules, code chained to a stage, and vertex formats.
#pragma once

#include <list>

#include "layer/chain.hpp"
#include "layer/lowering.hpp"

namespace spvlower::layer {

template <class Info>
VkFlags64 get_pipeline_flags(const Info& info) {
  const auto* flags2 =
      find_in_chain<newer::PipelineCreateFlags2>(info.pNext, newer::kPipelineCreateFlags2);
  return flags2 != nullptr ? flags2->flags : info.flags;
}

using Stages = std::span<const VkPipelineShaderStageCreateInfo>;

// The shader stages that the driver reads.
template <class RayTracingInfo>
Stages get_stages(const RayTracingInfo& info) {
  return {info.pStages, info.stageCount};
}
inline Stages get_stages(const VkComputePipelineCreateInfo& info) { return {&info.stage, 1}; }
Stages get_stages(const VkGraphicsPipelineCreateInfo& info);

// The application's code if it is chained to `stage` or retained for its module; otherwise empty.
Code get_input_code(const Device& device, const VkPipelineShaderStageCreateInfo& stage);

// Returns edited copies of create infos, and owns the memory and modules that they refer to.
class PipelineRewriter {
 public:
  explicit PipelineRewriter(const Device& device, LengthCorrections corrections = {})
      : device_(device), corrections_(std::move(corrections)) {}
  PipelineRewriter(const PipelineRewriter&) = delete;
  PipelineRewriter& operator=(const PipelineRewriter&) = delete;
  ~PipelineRewriter();

  template <class RayTracingInfo>
  RayTracingInfo rewrite_pipeline(RayTracingInfo info) {
    info.pStages = rewrite_stages(get_stages(info));
    return info;
  }
  VkComputePipelineCreateInfo rewrite_pipeline(VkComputePipelineCreateInfo info);
  VkGraphicsPipelineCreateInfo rewrite_pipeline(VkGraphicsPipelineCreateInfo info);

  // Makes `stage` refer to a new module with the lowered `input_code`.
  void replace_module(VkPipelineShaderStageCreateInfo& stage, Code input_code);

 private:
  const VkPipelineShaderStageCreateInfo* rewrite_stages(Stages stages);
  void replace_chained_code(VkPipelineShaderStageCreateInfo& stage, Code input_code);
  Code lower_stage(VkPipelineShaderStageCreateInfo& stage, Code input_code);

  const Device& device_;
  LengthCorrections corrections_;
  ScratchArena scratch_;
  std::list<LoweredCode> lowered_code_;
  std::vector<VkShaderModule> modules_;
};

}  // namespace spvlower::layer
