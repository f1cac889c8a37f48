// A loop whose body is many times the inline budget runs from a table too, with debug information.
// @compile --target-env vulkan1.2
// @compile --target-env vulkan1.2 -gVS
// @lower features
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

dmat4 next_matrix() {
  return dmat4(mat4(ivec4(next_small()) + ivec4(0, 1, 2, 3), ivec4(1, next_small(), 0, 2), ivec4(2, 0, next_small(), 1), ivec4(0, 1, 1, next_small())));
}

void main() {
  // Small integers keep every sum of products exact in any order.
  dmat4 a = next_matrix(), b = next_matrix();
  for (uint round = 0; round < 1 + lane % 2; ++round) {
    a = transpose(a * b) * b - outerProduct(a[0], b[1]);
    a += b * b;
  }
  put(a);
}
