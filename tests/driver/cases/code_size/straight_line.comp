// Far more double and 64-bit operations than the inline budget allows, so they run from a table:
// across calls, short branches and barriers, with constants, conversions and three-operand forms.
// @compile --target-env vulkan1.2
// @compile --target-env vulkan1.0
// @lower features float64
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

double series(double x) {
  if (abs(x) > 1.0LF) x = 1.0LF / x;
  precise double sum = ((0.03LF * x - 0.07LF) * x + 0.2LF) * x + 0.9LF;
  return sum;
}

#define STEP(a, b, c) \
  a = series(a + b); \
  if (a < c) { b = sqrt(abs(b * c) + 0.5LF); } else if (b > 1.1LF) { c = c / b - a; } \
  c = clamp(c, -b * b, 3.0LF) + double(int(a * 8)); \
  n += (n * 0x100000003ul + doubleBitsToUint64(a)) / (doubleBitsToUint64(b) >> 30 | 1ul); \
  v = v.yzx * dvec3(a, 0.5LF, c) - b;
#define ROUND STEP(x, y, z) STEP(y, z, x) STEP(z, x, y)

void main() {
  precise double x = next_double(), y = next_double(), z = next_double();
  precise dvec3 v = dvec3(x, y, z);
  uint64_t n = next64();
  ROUND ROUND
  barrier();
  put(x);
  ROUND ROUND
  put(x); put(y); put(z); put(n); put(v); put(x < y);
}
