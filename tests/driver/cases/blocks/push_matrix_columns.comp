// Columns and components of push constants take indexes that differ between invocations.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(push_constant) uniform Push { dmat2x3 doubles; mat2 floats; f16mat3x2 halves; u16vec4 shorts; };

void main() {
  put(doubles[lane % 2]);
  put(doubles[lane % 2][lane % 3]);
  put(floats[lane % 2]);
  put(halves[lane % 3]);
  put(halves[lane % 3][lane / 3 % 2]);
  put(shorts[lane % 4]);
}
