// Half atomics in shared memory, behind an address and on vectors. No driver here has them, so the
// reference adds serially.
// @reference -DSERIAL
// @lower features float16
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_NV_shader_atomic_fp16_vector : require
#extension GL_EXT_buffer_reference : require
#include "common.glsl"
layout(buffer_reference, std430) buffer Sums { uint16_t tag; float16_t values[3]; };
layout(binding = 6) uniform Addresses { Sums sums; };
layout(binding = 4, std430) buffer Block { f16vec4 quads[2]; } blocks[2];
shared float16_t small[3];
shared float16_t plain[64];

#ifdef SERIAL
#define ADD(target, value) \
  for (uint turn = 0; turn < 64; ++turn) { if (turn == lane) target += value; memoryBarrier(); barrier(); }
#else
#define ADD(target, value) atomicAdd(target, value);
#endif

void main() {
  if (lane < 3) sums.values[lane] = small[lane] = 0.5hf;
  if (lane < 2) blocks[1].quads[lane] = f16vec4(0);
  float16_t x = float16_t(next_small());
  plain[lane] = x;
  memoryBarrier();
  barrier();
  ADD(small[lane % 3], x)
  ADD(sums.values[lane % 3], x)
  ADD(blocks[1].quads[lane % 2], f16vec4(x, 1, -x, 2))
  memoryBarrier();
  barrier();
  put(small[lane % 3]); put(sums.values[lane % 3]); put(sums.tag); put(plain[63 - lane]);
}
