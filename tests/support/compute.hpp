#pragma once

#include <span>

#include "support/resources.hpp"

namespace spvlower::test {

Owned<VkPipeline> make_compute_pipeline(const Device& device, Resources& resources,
                                        std::span<const uint32_t> module);

// Dispatches the pipeline once, and waits for completion.
void run_pipeline(const Device& device, const Resources& resources, VkPipeline pipeline,
                  const Dispatch& dispatch);

// Creates a pipeline from the module, dispatches it once, and waits for completion.
void run_compute(const Device& device, std::span<const uint32_t> module, const Dispatch& dispatch);

}  // namespace spvlower::test
