// A uniform block in scalar layout, where vectors straddle 16-byte rows and bytes are packed.
// @validate --scalar-block-layout
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "record.glsl"
layout(binding = 2, scalar) uniform Block { uint8_t first; u8vec3 colours[99]; Record records[8]; dvec3 points[9]; };

void main() {
  put(first);
  put(colours[next() % 99]);
  PUT_RECORD(records[lane % 8]);
  PUT_PARTS(records[lane / 8]);
  put(points[next() % 9]);
}
