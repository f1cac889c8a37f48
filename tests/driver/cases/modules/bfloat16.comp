// bfloat16 is another type than half: it stays while the rest is lowered.
// @lower int64,float64,int8,int16,float16
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_bfloat16 : require
#include "common.glsl"
void main() {
  bfloat16_t coarse = bfloat16_t(float(next_half()) + float(next64()));
  put(float(coarse));
}
