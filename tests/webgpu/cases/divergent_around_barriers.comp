// Control flow really diverges around barriers, though every invocation executes each of them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

shared uint values[64];

void main() {
  uint value = next();
  for (uint index = lane; index < 256; index += 64) {
    values[lane] = value;
    barrier();
    uint other = values[(lane + index / 64 + 1) % 64];
    barrier();
    if ((other & 1) == 0) continue;
    for (uint step = 0; step < other % 5; ++step) value = value * 3 + step;
    if (lane % 2 == 0) {
      // No invocation gets here, since hard[0][0] is not both odd and even.
      for (uint step = 0; step < (hard[0][0] & ~hard[0][0] * 1 & hard[0][1]); ++step) barrier();
      value += other;
    } else {
      switch (other % 4) {
        case 1: continue;
        case 3: value ^= 0x55;
      }
      value -= 7;
    }
  }
  put(value);
  if (lane >= 40) return;
  if (hard[0][0] != hard[0][0] * 1 + (hard[0][2] & ~hard[0][2])) barrier();
  put(lane);
}
