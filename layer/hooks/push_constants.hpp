#pragma once

#include "layer/scratch_arena.hpp"
#include "layer/state.hpp"

namespace spvlower::layer {

// Copies `ranges`, with their sizes rounded up to a word if push constants are emulated.
const VkPushConstantRange* round_push_constant_ranges(ScratchArena& scratch, const Device& device,
                                                      const VkPushConstantRange* ranges,
                                                      uint32_t count);

}  // namespace spvlower::layer
