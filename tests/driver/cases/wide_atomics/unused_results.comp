// Commutative atomics with unused results, each kind on its own member.
// @compile --target-env vulkan1.2
// @compile --target-env vulkan1.0
// @lower_names int64-atomics
// @lower features none
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "common.glsl"

struct Counter { uint64_t sum; int64_t parity; };
layout(binding = 4) restrict buffer Counters { uint64_t all_set; u64vec2 any_set; Counter counters[]; } blocks[2];

void main() {
  for (uint step = 0; step < 8; ++step) {
    atomicAdd(blocks[1].counters[next() % 3].sum, next64());
    atomicXor(blocks[1].counters[next() % 3].parity, int64_t(next64()));
  }
  atomicAnd(blocks[0].all_set, ~(1ul << next() % 40 + 10));
  atomicOr(blocks[0].any_set[lane % 2], 1ul << next() % 64);
  put(next());
}
