// Samplers are used after emulation that splits their block, with lowered coordinates.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 7) uniform texture2D pictures[2];
layout(binding = 8) uniform sampler filtering;
layout(binding = 9, rgba32f) uniform image2D target;

vec4 fetch(texture2D picture, double x) { return textureLod(sampler2D(picture, filtering), vec2(1 / x), 0); }

void main() {
  uint64_t a = next64();
  double d = next_double();
  vec4 colour = textureLod(sampler2D(pictures[uint16_t(hard[0][0]) % 2us], filtering),
                           vec2(a / next64(), sqrt(d) + d), float(next_half()));
  imageStore(target, ivec2(i16vec2(a, 1)), colour + fetch(pictures[1], d));
}
