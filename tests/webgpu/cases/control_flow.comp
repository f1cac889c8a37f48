// Fall-through, exits from a loop inside a switch, values that outlive their loop, and deep nesting.
// @compile --target-env vulkan1.1
// @compile --target-env vulkan1.3
// @optimize --merge-return --inline-entry-points-exhaustive --ssa-rewrite --merge-blocks
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

#define NEST(inner) if ((bits = bits * 5 + 1) % 97 != 0) { sum += bits; inner sum ^= 3; } else sum *= 7;
#define NEST4(inner) NEST(NEST(NEST(NEST(inner))))
#define NEST16(inner) NEST4(NEST4(NEST4(NEST4(inner))))

uint find(uint key) {
  for (uint index = 0; index < 6; ++index) {
    switch (key >> 2 * index & 3) {
      case 0: key += 9;
      case 1:
        if (key % 5 == 0) break;
        key *= 3;
      case 2:
        if (key % 7 == 0) return index;
        if (key % 3 == 0) continue;
    }
    key ^= index;
  }
  return key;
}

void main() {
  put(find(next()));
  uint a = next(), b = next(), previous;
  do {
    previous = a;
    a = b;
    b = previous / 3;
  } while (b > 1000);
  put(uvec3(a, b, previous));
  uint bits = next(), sum = 0;
  NEST16(NEST16(NEST16(NEST16(NEST16(sum += 11;)))))
  put(sum);
}
