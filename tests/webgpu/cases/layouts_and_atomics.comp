// Layouts that WGSL cannot declare, several views of one binding, and atomics beside plain accesses.
// @validate --scalar-block-layout
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 2, std140) uniform Uniforms { float scalars[5]; layout(row_major) mat2x3 rows; mat2 columns; };
layout(binding = 3, scalar) readonly buffer Vectors { vec3 vectors[]; };
layout(binding = 3, std430) readonly buffer Words { uint words[]; };
layout(binding = 4, std430) buffer Mixed { int lowest; uint highest; uint owner; vec2 copies[64]; };
layout(binding = 5, std140) uniform Gaps { uint before; layout(offset = 40) uvec2 after; };
layout(push_constant) uniform Push { layout(offset = 16) uint late[3]; };
shared uint counters[4];
shared struct { int sum; float scale; } totals;

void main() {
  if (lane < 4) counters[lane] = lane;
  if (lane == 0) totals.sum = 0, totals.scale = scalars[1];
  barrier();
  atomicAdd(counters[lane % 4], next() % 100);
  atomicMin(totals.sum, int(next()));
  atomicMin(lowest, int(next()));
  atomicMax(highest, next());
  if (lane == 5) put(atomicCompSwap(owner, owner, 77));
  copies[lane] = columns[lane % 2];
  memoryBarrierBuffer();
  barrier();
  put(counters[lane % 4]);
  put(totals.sum);
  put(totals.scale);
  put(copies[63 - lane]);
  put(scalars[lane % 5]);
  put(rows[lane % 2]);
  put(vectors[lane]);
  put(words[lane] + before + late[hard[0][0] % 3]);
  put(after);
}
