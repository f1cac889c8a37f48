// A workgroup size that can still be specialized without LocalSizeId.
// @compile --target-env vulkan1.3
// @lower_names spirv-1.4,local-size-id
// @lower none
// @specialize 3 4 48
#version 460
#extension GL_GOOGLE_include_directive : require
#define lane gl_LocalInvocationIndex
layout(local_size_x_id = 3) in;
#include "common.glsl"

void main() { put(next() + lane); }
