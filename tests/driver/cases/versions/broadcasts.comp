// Before SPIR-V 1.5, the index of a broadcast is a constant.
// @lower_names spirv-1.4
// @lower none features
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#include "common.glsl"

void main() {
  const uint index = hard[0][0] % 3 + 1;
  put(subgroupQuadBroadcast(uvec2(lane, next()), index));
  put(subgroupBroadcast(gl_SubgroupInvocationID * 7, index));
}
