// @lower float16 features
// @rejected ooperative
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"
layout(binding = 3, std430) buffer Block { float16_t values[]; };

void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> matrix;
  coopMatLoad(matrix, values, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(matrix + matrix, values, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
