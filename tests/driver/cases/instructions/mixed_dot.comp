// Dot products of halves with an accumulator, on operands for which every order is exact.
// @reference -DREFERENCE
// @lower features float16
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "common.glsl"

#ifdef REFERENCE
float dot_add(f16vec2 a, f16vec2 b, float c) { return dot(vec2(a), vec2(b)) + c; }
float16_t dot_add(f16vec2 a, f16vec2 b, float16_t c) { return dot(a, b) + c; }
#else
spirv_instruction(extensions = ["SPV_VALVE_mixed_float_dot_product"], capabilities = [6912], id = 6916)
float dot_add(f16vec2 a, f16vec2 b, float c);
spirv_instruction(extensions = ["SPV_VALVE_mixed_float_dot_product"], capabilities = [6913], id = 6917)
float16_t dot_add(f16vec2 a, f16vec2 b, float16_t c);
#endif

void main() {
  f16vec2 a = f16vec2(next_small(), next_small());
  f16vec2 b = f16vec2(next_small(), next_small());
  put(dot_add(a * 128.0hf, b * 16.0hf, float(next_small())));
  put(dot_add(a, b, float16_t(next_small())));
}
