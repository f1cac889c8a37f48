// The group operations, swizzles and invocation writes of SPV_AMD_shader_ballot.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_int16 : require
#extension GL_EXT_spirv_intrinsics : require
#include "common.glsl"

#define BALLOT extensions = ["SPV_AMD_shader_ballot"], set = "SPV_AMD_shader_ballot"
spirv_instruction(BALLOT, id = 1) u64vec2 swizzle(u64vec2 value, uvec4 offsets);
spirv_instruction(BALLOT, id = 2) float16_t swizzle_masked(float16_t value, uvec3 masks);
spirv_instruction(BALLOT, id = 3) dvec2 write_invocation(dvec2 value, dvec2 written, uint index);

void main() {
  uint64_t x = next64();
  put(addInvocationsNonUniformAMD(x)); put(minInvocationsInclusiveScanNonUniformAMD(int64_t(x)));
  put(maxInvocationsAMD(x)); put(addInvocationsExclusiveScanAMD(next_double()));
  put(minInvocationsNonUniformAMD(f16vec2(next_half(), 1))); put(maxInvocationsAMD(int16_t(x)));
  put(swizzle(u64vec2(x, ~x), uvec4(1, 0, 3, 2))); put(swizzle_masked(next_half(), uvec3(31, 0, 1)));
  put(write_invocation(dvec2(next_double()), dvec2(1, 2), 3));
}
