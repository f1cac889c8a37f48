// 64-bit subgroup operations with only some invocations active, all from one group of four.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
#include "common.glsl"
void main() {
  uint64_t x = next64();
  int64_t close = int64_t(next64() & 0x80000001fffffffful);
  bool is_active = next() % 4 != 0;
  for (uint quad = 0; quad < gl_SubgroupSize / 4; ++quad) {
    if (is_active && gl_SubgroupInvocationID / 4 == quad) {
      put(subgroupAdd(u64vec2(x, ~x))); put(subgroupExclusiveAdd(x)); put(subgroupMul(x));
      put(subgroupInclusiveMul(x)); put(subgroupExclusiveMul(x));
      put(subgroupMax(close)); put(subgroupInclusiveMin(close)); put(subgroupExclusiveMax(close));
      put(subgroupExclusiveMin(uint64_t(close))); put(subgroupInclusiveMax(uint64_t(close)));
      put(subgroupAnd(x)); put(subgroupInclusiveOr(x)); put(subgroupExclusiveAnd(x));
      put(subgroupBroadcastFirst(x)); put(subgroupAllEqual(x & 0x100000001ul));
    }
  }
  uint64_t up = subgroupShuffleUp(x, 1);
  if (lane % 4 != 0) put(up);
  put(subgroupQuadBroadcast(i64vec3(close, x, 1), 2));
}
