// Each invocation generates a SplitMix64 random number and reduces it to a range, in 64 bits.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Results { uint64_t results[]; };

void main() {
  uint index = gl_GlobalInvocationID.x;
  uint64_t x = (index + 1) * 0x9e3779b97f4a7c15ul;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ x >> 27) * 0x94d049bb133111ebul;
  results[index] = (x ^ x >> 31) % (1000000000000000000ul + index);
}
