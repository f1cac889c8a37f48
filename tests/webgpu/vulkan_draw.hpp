#pragma once

#include "support/files.hpp"

namespace spvlower::test {

// Draws the triangle that dawn.mjs does, on lavapipe: into 64 by 64 RGBA8 pixels, with a combined
// image sampler of 4 by 4 texels at binding 0. The viewport is flipped, to match WebGPU's.
Words draw_on_lavapipe(const Words& vertex_shader, const Words& fragment_shader,
                       const Words& texels, const Words& push_constants);

}  // namespace spvlower::test
