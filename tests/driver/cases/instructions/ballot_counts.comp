// Ballot counts and bit scans with 8-, 16- and 64-bit results, and AMD's mbcnt of a 64-bit mask.
// @reference -DREFERENCE
// @lower features int64,int16,int8
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_AMD_shader_ballot : require
#include "common.glsl"

#ifdef REFERENCE
#define count_bits(scope, operation, ballot) uint64_t(subgroupBallotBitCount(ballot))
#define find_lsb(scope, ballot) uint16_t(subgroupBallotFindLSB(ballot))
#define find_msb(scope, ballot) uint8_t(subgroupBallotFindMSB(ballot))
#define mbcntAMD(mask) uint(bitCount(uint(mask) & gl_SubgroupLtMask.x))
#else
spirv_instruction(id = 342) uint64_t count_bits(int scope, spirv_literal int operation, uvec4 ballot);
spirv_instruction(id = 343) uint16_t find_lsb(int scope, uvec4 ballot);
spirv_instruction(id = 344) uint8_t find_msb(int scope, uvec4 ballot);
#endif

void main() {
  // Only four invocations have a bit, so the results do not depend on the subgroup size.
  uvec4 ballot = uvec4(next() % 15 + 1, 0, 0, 0);
  put(count_bits(3, 0, ballot) - 5);
  put(find_lsb(3, ballot));
  put(find_msb(3, ballot));
  put(subgroupBallotBitExtract(ballot, 1));
  uint64_t mask = next64();
  put(mbcntAMD(mask) - uint(bitCount(uint(mask) & gl_SubgroupLtMask.x)));
}
