#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in float weight;
layout(location = 0) out float16_t small;

void main() { small = float16_t(weight); }
