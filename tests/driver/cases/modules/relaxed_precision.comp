// Values with RelaxedPrecision feed wide and narrow arithmetic.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
void main() {
  mediump int small = int(next()) >> 20;
  mediump float whole = float(next_small());
  put(int64_t(small) * int64_t(next64()));
  put(double(whole) * next_double());
  put(float16_t(whole));
  mediump uint low = uint(next64() >> 50);
  put(low + 1);
}
