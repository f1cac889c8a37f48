// Subgroup operations on doubles over groups of four, so that the subgroup's size is irrelevant.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_quad : require
#include "common.glsl"
void main() {
  uint id = gl_SubgroupInvocationID;
  double x = next_double();
  double whole = next_small() * 4294967297.0lf;
  double small = next_small();
  for (uint quad = 0; quad < gl_SubgroupSize / 4; ++quad) {
    bool mine = id / 4 == quad;
    dvec4 reduced = dvec4(subgroupAdd(mine ? whole : 0), subgroupMul(mine ? small : 1),
                          subgroupMin(mine ? x : 1e9), subgroupMax(mine ? x : -1e9));
    dvec2 sums = subgroupInclusiveAdd(mine ? dvec2(whole, small) : dvec2(0));
    double before = subgroupExclusiveMul(mine ? small : 1);
    if (mine) {
      put(reduced + dvec4(0.5, 0, 0, 0)); put(sums + 0.5); put(before);
    }
  }
  put(subgroupShuffle(dvec3(x, whole, small), id ^ next() % 4));
  put(subgroupQuadSwapDiagonal(x));
}
