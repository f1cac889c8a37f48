// Large aggregates are copied by loops: between buffers, shared memory and variables, as values,
// and with lengths that are no multiple of the loop's group size.
// @lower features,vec3 int8,int16,float16
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Packet { uint8_t tag; uint8_t bytes[67]; i16vec3 cells[3]; u64vec2 pair; };
layout(binding = 3, std430) readonly buffer Source { Packet sources[64]; };
layout(binding = 4, std430) buffer Target { Packet packets[64]; } targets[2];
shared Packet tile[8];

uint checksum(Packet packet) { return uint(packet.bytes[lane]) + uint(packet.cells[lane % 3].z); }

void main() {
  targets[0].packets[lane] = sources[63 - lane];
  if (lane < 8) tile[lane] = sources[lane + 5];
  barrier();
  Packet local = tile[lane % 8];
  local.bytes[66] += uint8_t(lane);
  targets[1].packets[lane] = local;
  put(checksum(sources[lane ^ 1]));
}
