// Atomics on halves that share a word are made of a 32-bit compare-and-swap. No driver here has
// them, so the reference does the same sums one after another.
// @reference -DSERIAL
// @lower features
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#include "common.glsl"
layout(binding = 4, std430) buffer Block { float16_t sums[3]; float16_t most; } blocks[2];

void main() {
  if (lane < 3) blocks[0].sums[lane] = 0.5hf;
  float16_t x = float16_t(next_small());
  barrier();
#ifdef SERIAL
  for (uint turn = 0; turn < 64; ++turn) {
    if (turn == lane) {
      blocks[0].sums[lane % 3] += x;
      blocks[0].most = max(blocks[0].most, x);
    }
    barrier();
  }
#else
  atomicAdd(blocks[0].sums[lane % 3], x);
  atomicMax(blocks[0].most, x);
#endif
  put(x);
}
