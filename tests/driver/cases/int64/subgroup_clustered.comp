// Clustered reductions of wide and narrow values. They need no other subgroup feature.
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_KHR_shader_subgroup_clustered : require
#include "common.glsl"
void main() {
  uint64_t x = next64();
  put(subgroupClusteredAdd(x, 4)); put(subgroupClusteredMin(int64_t(x) >> 31, 2));
  put(subgroupClusteredXor(x, 4)); put(subgroupClusteredMul(x, 4));
  put(subgroupClusteredMax(int8_t(x) + int8_t(100), 4)); put(subgroupClusteredMax(next_double(), 4));
  // Values repeat, the greatest one too, and some invocations stay out.
  int64_t few = int64_t(next() % 3u) * 3 - 1;
  put(subgroupClusteredMul(few, 4)); put(subgroupClusteredAdd(double(few), 4));
  if (next() % 3u != 0u) { put(subgroupClusteredMul(few, 4)); put(subgroupClusteredAdd(double(few), 2)); }
}
