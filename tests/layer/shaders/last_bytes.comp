#version 450
#extension GL_EXT_shader_8bit_storage : require
#ifdef MIXED
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif

layout(binding = 0) buffer Output { uvec2 results[4]; };
#ifdef PUSHED
layout(push_constant) uniform Input { uint8_t bytes[7]; };
#else
layout(binding = 1) buffer Input { uint8_t bytes[]; };
#endif

void main() {
  results[0].x = uint(bytes[0]);
  results[1].x = uint(bytes[4]);
  results[2].x = uint(bytes[6]);
#ifdef MIXED
  results[3] = unpack32(uint64_t(bytes[1] + bytes[2]) << 31);
#endif
#ifndef PUSHED
  bytes[5] = uint8_t(99);
#endif
}
