// AMD's three-operand minimum, maximum and median. Neither driver has them.
// @reference -DREFERENCE
// @lower features float16,int16
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_int16 : require
#include "common.glsl"

#ifdef REFERENCE
#define min3(a, b, c) min(a, min(b, c))
#define max3(a, b, c) max(a, max(b, c))
#define mid3(a, b, c) clamp(a, min(b, c), max(b, c))
#endif

#define TEST(T, value) { \
  T a = T(value), b = T(value), c = T(value); \
  put(min3(a, b, c)); put(max3(a, b, c)); put(mid3(a, b, c)); }

void main() {
  TEST(float16_t, next_half())
  TEST(f16vec2, f16vec2(next_half(), next_half()))
  TEST(int16_t, next())
  TEST(u16vec2, next2())
}
