// spirv-opt turns DebugDeclare into DebugValue, and adds DebugInlinedAt.
// @compile -gVS
// @optimize -O
// SwiftShader crashes on this debug info, lowered or not.
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
double halve(double x, uint8_t times) {
  for (uint8_t k = uint8_t(0); k < times; ++k) x *= 0.5;
  return x;
}

void main() {
  i64vec2 pair = i64vec2(next64(), 3);
  if (pair.x < 0) pair = pair.yx;
  float16_t weight = next_half();
  put(pair); put(weight); put(halve(next_double(), uint8_t(next() % 4)));
}
