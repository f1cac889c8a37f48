// Barriers under conditions that are uniform, but that WGSL's analysis cannot see to be.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

shared uint count;
shared uint values[64];
uint stride;

uint exchange(uint value) {
  values[lane] = value;
  barrier();
  uint result = values[(lane + stride) % 64];
  barrier();
  return result;
}

void main() {
  stride = hard[0][0] | 1u;
  if (lane == 0) count = hard[1][1] % 3 + 2;
  barrier();
  if (count > 100) return;
  uint value = next();
  for (uint index = 0; index < count; ++index) {
    switch ((count + index) % 3) {
      case 0: value += exchange(value); break;
      case 1: value ^= exchange(value * 3); break;
      default: value *= 5;
    }
  }
  put(value);
}
