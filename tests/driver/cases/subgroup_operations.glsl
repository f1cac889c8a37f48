// Every category of subgroup operation, with results that depend on the set of active lanes but
// never on an inactive lane.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#include "common.glsl"

void put_votes_and_ballots(uint x) {
  put(subgroupAll(x % 8 != 0)); put(subgroupAny(x % 8 == 0));
  put(subgroupAllEqual(vec2(x % 16 / 15, (x & 1) == 0 ? 0.0 : -0.0)));
  uvec4 ballot = subgroupBallot(x % 3 == 0 || subgroupElect());
  put(ballot); put(subgroupBallotFindLSB(ballot)); put(subgroupBallotFindMSB(uvec4(x | 1, ~0u, 0, 1)));
  put(subgroupBallotBitCount(uvec4(x))); put(subgroupBallotInclusiveBitCount(ballot));
  put(subgroupBallotExclusiveBitCount(ballot)); put(subgroupInverseBallot(ballot));
  put(subgroupBallotBitExtract(ballot, x % 4)); put(subgroupBroadcastFirst(bvec2(x > 9, x % 2 == 0)));
  put(gl_SubgroupEqMask.x); put(gl_SubgroupGeMask); put(gl_SubgroupGtMask[x % 2]);
  put(gl_SubgroupLeMask.xy); put(gl_SubgroupLtMask.x);
}

void put_reductions(uint x) {
  put(subgroupAdd(x)); put(subgroupExclusiveAdd(uvec2(x, 1))); put(subgroupInclusiveMul(x | 1));
  put(subgroupExclusiveMin(int(x))); put(subgroupInclusiveMax(x)); put(subgroupXor(x % 2 == 0));
  put(subgroupExclusiveAnd(bvec2(x % 4 != 0, true))); put(subgroupAdd(float(x % 64)));
  put(subgroupClusteredAdd(x, 4)); put(subgroupClusteredMax(int(x), 2));
}

// `source` names the lane that `value` came from, which may be inactive or not exist.
#define PUT_FROM(source, value) { \
  uint from = source; \
  uint moved = value; \
  put(from < gl_SubgroupSize && (active_lanes >> from & 1) != 0 ? moved : 0); }

void put_moves(uint x) {
  uint id = gl_SubgroupInvocationID, active_lanes = subgroupBallot(true).x;
  PUT_FROM(x % gl_SubgroupSize, subgroupShuffle(x, x % gl_SubgroupSize))
  PUT_FROM(id ^ 3, subgroupShuffleXor(x, 3))
  PUT_FROM(id - 1, subgroupShuffleUp(x, 1))
  PUT_FROM(id + 2, subgroupShuffleDown(x, 2))
  PUT_FROM(0, subgroupBroadcast(x, 0))
  PUT_FROM(id & ~3u | 2, subgroupQuadBroadcast(x, 2))
  PUT_FROM(id ^ 2, subgroupQuadSwapVertical(x))
#ifdef ROTATE
  PUT_FROM((id + 3) % gl_SubgroupSize, subgroupRotate(x, 3))
  PUT_FROM(id & ~3u | (id + 1) % 4, subgroupClusteredRotate(x, 1, 4))
#endif
}

void put_extended_types(uint x) {
  uint64_t wide = uint64_t(x % 3) << 32 | x;
  put(subgroupAdd(wide)); put(subgroupInclusiveMin(int64_t(wide) - 0x100000000l));
  put(subgroupBroadcastFirst(wide)); put(subgroupAllEqual(wide >> 33));
  put(subgroupExclusiveMax(i8vec2(x, x >> 8))); put(subgroupMul(uint8_t(x | 1)));
  put(subgroupBroadcastFirst(f16vec3(x % 5, 1, 2))); put(subgroupAdd(float16_t(x % 7)));
}
