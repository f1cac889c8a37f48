// Printing in a loop and under a branch selects among format strings, and changes no result.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_debug_printf : require
#include "common.glsl"

void main() {
  int64_t total = 0;
  for (uint index = 0; index < 3; ++index) {
    total += int64_t(next64());
    debugPrintfEXT("%ld of %v2lx", total, u64vec2(next64(), index));
    if (total < 0) debugPrintfEXT("%f %f %d", next_half(), next_double(), int8_t(total));
  }
  put(total);
}
