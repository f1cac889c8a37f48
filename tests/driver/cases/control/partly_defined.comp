// After spirv-opt, variables that are set on some paths only become phis of undefined values.
// @optimize -O
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct State { u64vec3 wide; f16vec2 halves; int8_t byte; dmat2 matrix; };

void main() {
  State state;
  bool is_set = next() % 2 == 0;
  if (is_set) {
    state.wide.y = next64();
    state.halves.x = next_half();
    state.byte = int8_t(next());
    state.matrix[1] = dvec2(next_double(), 3);
  }
  for (uint k = next() % 4; k > 0; --k) {
    state.wide.x = k;
    state.wide.xy = state.wide.yx * 3;
    state.wide.y += state.wide.x;
    state.byte *= int8_t(9);
  }
  if (is_set) {
    put(state.wide.y); put(state.halves.x); put(state.byte); put(state.matrix[1]);
  }
}
