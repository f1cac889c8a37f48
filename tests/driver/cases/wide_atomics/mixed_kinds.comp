// An addition and an OR of one location do not commute when they are split.
// @rejected shaderBufferInt64Atomics --atomic-locks
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
layout(binding = 1) buffer Block { uint64_t cells[]; };

void main() {
  atomicAdd(cells[0], 1ul);
  atomicOr(cells[gl_WorkGroupID.x], 1ul);
}
