// Members at explicit offsets, out of order and with gaps.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 2, std140) uniform Block {
  layout(offset = 120) int64_t last; layout(offset = 96) dvec3 point; layout(offset = 3) uint8_t tag;
  layout(offset = 38) float16_t weight; layout(offset = 64) u64vec3 ids; layout(offset = 88) uint after;
};

void main() {
  put(last); put(point); put(point[lane % 3]); put(tag); put(weight); put(ids[lane % 3]); put(after);
}
