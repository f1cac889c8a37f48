#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
layout(binding = 0) buffer Data { uint64_t total; };

void main() { total = atomicAdd(total, 1ul) + 1; }
