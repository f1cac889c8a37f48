// Points are rasterized as quads with three helper invocations, which must leave the loop.
// @stages vert frag
// @reference -DPLAIN
// @compile
// @compile -DDEMOTE
// @lower features
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_demote_to_helper_invocation : require
#ifdef STAGE_vert
#define lane gl_VertexIndex
#else
#define lane uint(gl_FragCoord.x)
#endif
#include "common.glsl"
layout(binding = 4, std430) buffer Block { float16_t sums[64]; } blocks[2];

#ifdef STAGE_vert
void main() {
  gl_Position = vec4((lane + 0.5) / 32 - 1, 0, 0, 1);
  gl_PointSize = 1;
}
#else
void main() {
  float16_t one = float16_t(round(dFdx(gl_FragCoord.x)));
  put(one);
#ifdef DEMOTE
  if (lane % 3 == 0) demote;
#else
  if (lane % 3 == 0) return;
#endif
#ifdef PLAIN
  blocks[0].sums[lane] = max(blocks[0].sums[lane], one);
#else
  atomicMax(blocks[0].sums[lane], one);
#endif
}
#endif
