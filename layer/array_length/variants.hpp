// Creates the pipeline variants that correct array lengths.
#pragma once

#include <memory>

#include "layer/pipeline_rewriter.hpp"

namespace spvlower::layer {

// Collects the arrays that the pipeline's shaders query. Returns null if it needs no variants.
// Throws VulkanError for a query that must be corrected and cannot be.
std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkComputePipelineCreateInfo& info);
std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkGraphicsPipelineCreateInfo& info);
std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkRayTracingPipelineCreateInfoKHR& info);
std::unique_ptr<PipelineVariants> plan_variants(Device& device,
                                                const VkRayTracingPipelineCreateInfoNV& info);

// Creates every variant of a graphics pipeline, whose create info cannot be copied for later use:
// which of its pointers are valid depends on objects that the layer does not track.
VkResult create_all_variants(const Device& device, VkPipelineCache cache,
                             const VkGraphicsPipelineCreateInfo& info, PipelineVariants& variants);

void destroy_variants(const Device& device, const PipelineVariants& variants);

}  // namespace spvlower::layer
