// Lowered vertex shaders take 64-bit attributes as 32-bit words, four to a location.
#pragma once

#include <vulkan/vulkan_core.h>

#include "layer/emulation.hpp"
#include "layer/scratch_arena.hpp"

namespace spvlower::layer {

// The number of components if the format is of an emulated 64-bit type; otherwise 0.
uint32_t get_emulated_component_count(const Emulation& emulation, VkFormat format);

const VkPipelineVertexInputStateCreateInfo* remap_vertex_input(
    ScratchArena& scratch, const Emulation& emulation,
    const VkPipelineVertexInputStateCreateInfo& state);

}  // namespace spvlower::layer
