// Every type in push constants, which may start at an offset and cannot have a second view.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(push_constant, std430) uniform Block {
  layout(offset = 6) uint8_t a; int8_t b; f16vec3 c; int16_t d; u8vec4 e[2]; dvec3 f; uint16_t g[3];
  int8_t h; layout(row_major) dmat2 m; i64vec2 i[2];
};

void main() {
  put(a); put(b); put(c); put(d); put(e[1]); put(f); put(g[2]); put(h); put(m); put(i[1]);
  put(c[lane % 3]); put(e[1][lane % 4]); put(f[lane % 3]); put(m[1][lane % 2]); put(i[0][lane % 2]);
  for (uint k = 0; k < hard[0][0] % 2 + 2; ++k) {
    put(g[k]);
    put(i[k % 2]);
  }
}
