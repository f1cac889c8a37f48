// Two blocks share a binding, so the padding of one is data in the other.
// @lower vec3-storage
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 3, std430) buffer Vectors { uvec3 vectors[]; };
layout(binding = 3, std430) buffer Words { uint words[]; };

void main() {
  vectors[lane] = uvec3(next2(), lane);
  put(words[4 * lane + 3]);
}
