// Loads that share a word must not be merged across a store, a call, an atomic or a barrier.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 3, std430) coherent buffer Block { uint8_t bytes[64][4]; uint counters[64]; uint16_t mail[64]; };

void bump(uint k) { bytes[lane][k] += uint8_t(7); }

void main() {
  put(bytes[lane][0]);
  bytes[lane][1] = uint8_t(next());
  put(bytes[lane][1]);
  bytes[lane][next() % 4] = uint8_t(next());
  put(bytes[lane][1]);
  bump(2);
  put(bytes[lane][2]);
  for (uint k = 0; k < next() % 4; ++k) {
    put(bytes[lane][3]);
    bytes[lane][3] -= uint8_t(k + 1);
  }
  bytes[lane][0] = uint8_t(1);
  bytes[lane][1] = uint8_t(2);
  put(bytes[lane][0]);
  bytes[lane][2] = bytes[lane][1];
  bytes[lane][3] = uint8_t(4);
  bytes[lane][0] = uint8_t(5);
  put(u8vec4(bytes[lane][0], bytes[lane][1], bytes[lane][2], bytes[lane][3]));

  put(counters[lane]);
  put(atomicAdd(counters[lane], uint(bytes[lane][3])));
  put(counters[lane]);

  put(mail[lane ^ 1]);
  barrier();
  mail[lane] = uint16_t(next());
  memoryBarrierBuffer();
  barrier();
  put(mail[lane ^ 1]);
}
