// Under 64-bit indexing the high word of an index is significant.
// @rejected OpAccessChain Shader64BitIndexingEXT
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_64bit_indexing : require
#pragma shader_64bit_indexing
layout(binding = 0) buffer Data { uint64_t index; uint words[]; };

void main() { words[0] = words[index]; }
