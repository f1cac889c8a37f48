// A function's type changes with its vec3 parameter, whatever else is in it.
// @lower vec3
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"
#define MATRIX coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>

MATRIX filled(inout vec3 direction) {
  direction = direction.yzx;
  return MATRIX(direction.x);
}

void main() {
  vec3 direction = vec3(next(), next(), next());
  MATRIX matrix = filled(direction);
  put(matrix[0] + direction.z);
}
