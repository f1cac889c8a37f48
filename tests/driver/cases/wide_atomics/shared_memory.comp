// Every operation in shared memory, with all invocations contending. The results that are recorded
// do not depend on the order.
// @compile --target-env vulkan1.2
// @compile --target-env vulkan1.2 -DMEMORY_MODEL
// @lower_names int64-atomics
// @lower features none
#version 460
#ifdef MEMORY_MODEL
#pragma use_vulkan_memory_model
#endif
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "common.glsl"

shared uint64_t cells[8];
shared int64_t extremes[2];

void main() {
  if (lane < 8) cells[lane] = lane == 1 ? ~0ul : 0xfffffff0ul;
  if (lane < 2) extremes[lane] = 0;
  barrier();
  atomicMax(cells[0], next64() >> 1);
  atomicMin(cells[1], next64() | 1ul << 40);
  atomicMax(extremes[0], int64_t(next64()));
  atomicMin(extremes[1], int64_t(next64()));
  // Each invocation gets a different ticket, so their sum is fixed.
  uint64_t ticket = atomicAdd(cells[2], 0x100000001ul);
  atomicAdd(cells[3], ticket * ticket);
  atomicXor(cells[4], atomicExchange(cells[5], next64()));
  if (atomicCompSwap(cells[6], 0xfffffff0ul, 1ul << 50) == 0xfffffff0ul) atomicAdd(cells[7], 1ul << 33);
  barrier();
  put(cells[0]); put(cells[1]); put(cells[2]); put(cells[3]);
  put(cells[4] ^ cells[5]); put(cells[6]); put(cells[7]);
  put(extremes[0]); put(extremes[1]);
}
