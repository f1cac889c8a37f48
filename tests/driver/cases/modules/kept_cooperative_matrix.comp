// Cooperative matrices pass through while other types are lowered.
// @lower int64,float64,int8,storage8
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"
layout(binding = 3, std430) buffer Block { uint64_t offset; uint64_t scale; float16_t values[]; };

void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> matrix;
  coopMatLoad(matrix, values, uint(offset / scale), 16, gl_CooperativeMatrixLayoutRowMajor);
  for (int k = 0; k < matrix.length(); ++k) matrix[k] *= float16_t(next_double());
  coopMatStore(matrix + matrix, values, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
