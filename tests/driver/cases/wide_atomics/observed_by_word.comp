// A 32-bit atomic on another view of the binding can observe a half-finished addition.
// @rejected OpAtomicIAdd --atomic-locks
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
layout(binding = 1) buffer Wide { uint64_t total; };
layout(binding = 1) buffer Words { uint words[]; };

void main() {
  atomicAdd(total, 1ul);
  words[2] = atomicOr(words[1], 0u);
}
