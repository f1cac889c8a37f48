#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Keys { uint64_t keys[]; };
layout(push_constant) uniform Table { uint64_t buckets; };

uint64_t scramble(uint64_t key) {
  return key * 0x9e3779b97f4a7c15ul;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  keys[index] = scramble(keys[index]) % buckets;
}
