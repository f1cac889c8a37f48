// Conversions and bitcasts between lowered types and bfloat16 or 8-bit floats, which stay.
// @lower int64,float64,int8,int16,float16
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#include "common.glsl"

void main() {
  bfloat16_t value = uintBitsToBFloat16EXT(uint16_t(next()));
  put(float16_t(value)); put(double(value)); put(int64_t(value)); put(uint8_t(value));
  put(bfloat16BitsToUintEXT(bf16vec3(next_half(), next_double(), int64_t(next64()))));
  put(floate4m3BitsToIntEXT(fe4m3vec2(i16vec2(next2()))));
  put(f16vec3(uintBitsToFloate4m3EXT(u8vec3(next2(), 1))));
}
