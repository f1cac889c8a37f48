// Arithmetic, conversions, element access, and matrices in arrays, structs, calls and phis.
// @compile --target-env vulkan1.3
// @optimize --ssa-rewrite
// @reference -DREFERENCE
// @lower_names cooperative-matrix
// @lower features none
#version 460
#pragma use_vulkan_memory_model
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#include "common.glsl"

#ifdef REFERENCE
#define MATRIX(T) T
#else
#define MATRIX(T) coopmat<T, gl_ScopeSubgroup, 3, 6, gl_MatrixUseAccumulator>
#endif

shared int values[64];
shared uint element_count;

struct Pair { MATRIX(float) first; MATRIX(int) second[2]; };
MATRIX(float) scale = MATRIX(float)(0.5);

MATRIX(float) transform(MATRIX(float) x, inout Pair pair) {
  pair.second[1] = MATRIX(int)(x) * 3 - MATRIX(int)(7);
  return -x * scale;
}

MATRIX(int) compute(MATRIX(int) x) {
  Pair pair;
  pair.first = MATRIX(float)(MATRIX(float16_t)(x) + MATRIX(float16_t)(2.0));
  MATRIX(float) y = pair.first;
  for (uint step = 0; step < 2 + hard[0][0] % 2; ++step) y = transform(y, pair) * 4.0;
  return MATRIX(int)(MATRIX(uint)(MATRIX(int)(y))) + pair.second[1] / MATRIX(int)(2);
}

void main() {
  values[lane] = next_small();
  if (lane == 0) element_count = 0;
  barrier();
#ifdef REFERENCE
  if (lane < 18) {
    values[lane] = compute(values[lane]) * 5 + 1;
    atomicAdd(element_count, 1);
  }
#else
  if (gl_SubgroupID == 0) {
    MATRIX(int) x;
    coopMatLoad(x, values, 0, 6, gl_CooperativeMatrixLayoutRowMajor);
    x = compute(x);
    const int length = x.length();
    for (int index = 0; index < length; ++index) x[index] = x[index] * 5 + 1;
    atomicAdd(element_count, length);
    coopMatStore(x, values, 0, 6, gl_CooperativeMatrixLayoutRowMajor);
  }
#endif
  barrier();
  put(values[lane]);
  put(element_count);
}
