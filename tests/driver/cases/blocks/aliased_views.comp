// Several views of one binding, each of which reads what another wrote.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 3, std430) coherent buffer Bytes { uint8_t bytes[64][32]; };
layout(binding = 3, std430) coherent buffer Halves { i16vec4 shorts[64][4]; };
layout(binding = 3, std430) coherent buffer Words { uint words[64][8]; };
layout(binding = 3, std430) coherent buffer Longs { uint64_t longs[64][4]; };

void main() {
  bytes[lane][next() % 32] = uint8_t(next());
  memoryBarrierBuffer();
  shorts[lane][next() % 4].yz += int16_t(next());
  memoryBarrierBuffer();
  longs[lane][next() % 4] *= 3;
  memoryBarrierBuffer();
  words[lane][next() % 8] ^= next();
  memoryBarrierBuffer();
  for (uint k = 0; k < 4; ++k) {
    put(longs[lane][k]);
    put(shorts[lane][k]);
    put(bytes[lane][k * 7]);
  }
}
