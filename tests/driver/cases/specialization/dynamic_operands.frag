// The other operands of the same instructions may be computed in the function.
// @no_run
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(constant_id = 0) const int kRadius = 1;
const int kStep = int(int16_t(kRadius) * int16_t(2));
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 color;

void main() {
  color = texelFetchOffset(image, ivec2(kStep), kStep, ivec2(kRadius, 0)) + subgroupBroadcast(kStep, 1);
}
