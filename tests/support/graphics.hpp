#pragma once

#include <map>
#include <span>

#include "support/resources.hpp"

namespace spvlower::test {

using Stages = std::map<VkShaderStageFlagBits, std::span<const uint32_t>>;

// Draws points, or patches of one vertex, into a viewport of `point_count` by 1 pixels. There are
// no vertex buffers or attachments, so the shaders read and write the dispatch's buffers.
void draw_points(const Device& device, const Stages& stages, const Dispatch& dispatch,
                 uint32_t point_count);

// A square color attachment in VK_IMAGE_LAYOUT_GENERAL.
struct ColorTarget {
  VkImageView view;
  VkFormat format;
  uint32_t size;
};

// Clears `target` to zero and draws three vertices as one triangle, without culling. The viewport
// is flipped so that y points up, and counter-clockwise triangles are front-facing.
void draw_triangle(const Device& device, const Stages& stages, const Dispatch& dispatch,
                   const ColorTarget& target);

}  // namespace spvlower::test
