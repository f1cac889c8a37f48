// Operations that WGSL would reject as constant or override expressions.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(constant_id = 0) const uint DIVISOR = 0;
layout(constant_id = 1) const uint SHIFT = 40;
layout(constant_id = 2) const int INDEX = 9;
layout(constant_id = 3) const uint SCALE = 31;
const uint MASK = 0xffffu << SCALE;
const float kInfinity = 1.0 / 0.0;
float limits[2] = {-kInfinity, 3.4028235e38};

void main() {
  uint value = next();
  uint table[4] = {1, 2, 3, value};
  if (DIVISOR != 0) put(value / DIVISOR + value / 0);
  if (SHIFT < 32) put((value << SHIFT) + (value >> 35));
  if (INDEX < 4) put(table[INDEX]);
  put(MASK);
  put(limits[value & 1]);
  put(value % 2 == 0 ? vec2(kInfinity, 1e-30) : vec2(-0.0, 1.5));
  put(isinf(limits[value >> 1 & 1]));
  put(int(value) | int(0x80000000));
  put(int(value >> 1) % 7);
}
