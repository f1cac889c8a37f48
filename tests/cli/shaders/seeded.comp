#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(constant_id = 3) const uint64_t seed = 7ul;
layout(binding = 0) buffer Data { uint64_t value; };

void main() { value ^= seed; }
