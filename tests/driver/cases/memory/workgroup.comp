// Neighbouring invocations write neighbouring elements of shared memory, and read each other's.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "record.glsl"
layout(binding = 3, std430) readonly buffer Source { Record sources[64]; };
shared Record records[32];
shared uint8_t bytes[64];
shared f16vec3 halves[64];
shared u8vec4 quads[16];
shared int64_t single;

void main() {
  if (lane < 32) {
    records[lane] = sources[lane];
    SET_PARTS(records[lane]);
  }
  bytes[lane] = uint8_t(next());
  halves[lane] = f16vec3(next_half(), 1, -2);
  quads[lane / 4][lane % 4] = uint8_t(next());
  if (lane == 7) single = int64_t(next64());
  barrier();
  uint other = next() % 64;
  PUT_RECORD(records[other / 2]);
  put(bytes[other]); put(halves[other]); put(quads[other / 4]); put(single);
}
