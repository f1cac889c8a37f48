#version 450

layout(binding = 0) buffer Output { int count; };
layout(binding = 2) uniform usamplerBuffer texels;

void main() { count = textureSize(texels); }
