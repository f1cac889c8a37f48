// Narrow subgroup operations wrap, compare with the right sign, and start from their own identities.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
#include "common.glsl"
void main() {
  int8_t byte = int8_t(next()) + int8_t(100);
  u16vec2 shorts = u16vec2(next2()) * 999us;
  float16_t small = float16_t(next_small());
  for (uint quad = 0; quad < gl_SubgroupSize / 4; ++quad) {
    if (gl_SubgroupInvocationID / 4 == quad) {
      put(subgroupAdd(byte)); put(subgroupMul(shorts) >> 1); put(subgroupMin(byte)); put(subgroupMax(shorts));
      put(subgroupExclusiveMin(byte)); put(subgroupExclusiveMax(byte)); put(subgroupExclusiveMin(shorts));
      put(subgroupExclusiveAnd(shorts)); put(subgroupInclusiveXor(byte)); put(subgroupBroadcastFirst(byte));
      put(subgroupAllEqual(byte << 7)); put(subgroupAdd(small) + 0.5hf); put(subgroupExclusiveMax(small));
    }
  }
  put(subgroupShuffleXor(f16vec3(small, 1, next_half()), 1)); put(subgroupShuffleXor(byte, 3) / int8_t(3));
}
