// Intel's saturating, averaging and absolute-difference instructions. Neither driver has them.
// @reference -DREFERENCE
// @lower features int64,int16,int8
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "common.glsl"

#ifdef REFERENCE
#define DEFINE(T, name, opcode, formula) T name(T a, T b) { return T(formula); }
#else
#define DEFINE(T, name, opcode, formula) \
  spirv_instruction(extensions = ["SPV_INTEL_shader_integer_functions2"], capabilities = [5584], \
                    id = opcode) T name(T a, T b);
#endif

#define DEFINE_ALL(U, S, kMax) \
  DEFINE(U, abs_sub_signed, 5587, S(a) < S(b) ? b - a : a - b) \
  DEFINE(U, abs_sub, 5588, a < b ? b - a : a - b) \
  DEFINE(S, add_sat, 5589, b > S(0) ? min(a, S(kMax) - b) + b : max(a, ~S(kMax) - b) + b) \
  DEFINE(U, add_sat, 5590, min(a, ~b) + b) \
  DEFINE(S, average, 5591, (a >> 1) + (b >> 1) + (a & b & S(1))) \
  DEFINE(U, average, 5592, (a >> 1) + (b >> 1) + (a & b & U(1))) \
  DEFINE(S, average_up, 5593, (a >> 1) + (b >> 1) + ((a | b) & S(1))) \
  DEFINE(U, average_up, 5594, (a >> 1) + (b >> 1) + ((a | b) & U(1))) \
  DEFINE(S, sub_sat, 5595, b < S(0) ? min(a, S(kMax) + b) - b : max(a, ~S(kMax) + b) - b) \
  DEFINE(U, sub_sat, 5596, a < b ? U(0) : a - b)

DEFINE_ALL(uint64_t, int64_t, 0x7fffffffffffffffl)
DEFINE_ALL(uint16_t, int16_t, 0x7fff)

#define TEST(U, S, value) { \
  U a = U(value), b = U(value); \
  put(abs_sub_signed(a, b)); put(abs_sub(a, b)); \
  put(add_sat(a, b)); put(sub_sat(a, b)); put(average(a, b)); put(average_up(a, b)); \
  S c = S(a), d = S(b); \
  put(add_sat(c, d)); put(sub_sat(c, d)); put(average(c, d)); put(average_up(c, d)); }

void main() {
  for (int round = 0; round < 4; ++round) {
    TEST(uint64_t, int64_t, next64())
    TEST(uint16_t, int16_t, next())
  }
}
