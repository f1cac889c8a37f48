// Products of several types, sizes and layouts, compared with plain GLSL. The sizes are
// specialization constants.
// @compile --target-env vulkan1.3
// @compile --target-env vulkan1.3 -DM=3 -DN=5 -DK=7
// @compile --target-env vulkan1.3 -DM=2 -DN=1 -DK=16 -DINTEGERS
// @compile --target-env vulkan1.3 -DINTEGERS -DSATURATING
// @compile --target-env vulkan1.3 -DM=4 -DN=2 -DK=4 -DHALF_SUMS
// @compile --target-env vulkan1.3 -DM=4 -DN=4 -DK=16 -DSPECIALIZED_DEPTH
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

#ifndef M
#define M 8
#define N 16
#define K 4
#endif
layout(constant_id = 0) const uint rows = M;
layout(constant_id = 1) const uint columns = N;
#ifdef SPECIALIZED_DEPTH
layout(constant_id = 2)
#endif
const uint depth = K;

#if defined(INTEGERS)
#define A int8_t
#define B uint8_t
#define C int
#elif defined(HALF_SUMS)
#define A float16_t
#define B float16_t
#define C float16_t
#else
#define A float16_t
#define B float16_t
#define C float
#endif

shared A left[256];
shared B right[256];
shared C addends[256];
shared C sums[512];

void main() {
  for (uint index = lane; index < 256; index += 64) {
    left[index] = A(next_small());
    right[index] = B(next_small());
#ifdef SATURATING
    addends[index] = next_small() > 0 ? 0x7ffffc00 : -0x7ffffc00;
#else
    addends[index] = C(next_small());
#endif
    sums[index] = sums[index + 256] = C(0);
  }
  barrier();
#ifdef REFERENCE
  for (uint index = lane; index < M * N; index += 64) {
    uint row = index / N, column = index % N;
    C sum = C(0);
    for (uint k = 0; k < K; ++k) sum += C(left[16 + row * 16 + k]) * C(right[column * 16 + k]);
#ifdef SATURATING
    sum = int(clamp(int64_t(sum) + addends[row * 16 + column], -0x80000000l, 0x7fffffffl));
#else
    sum += addends[row * 16 + column];
#endif
    sums[column * 20 + row] = sum;
  }
#else
  if (gl_SubgroupID == gl_NumSubgroups - 1) {
    coopmat<A, gl_ScopeSubgroup, rows, depth, gl_MatrixUseA> a;
    coopmat<B, gl_ScopeSubgroup, depth, columns, gl_MatrixUseB> b;
    coopmat<C, gl_ScopeSubgroup, rows, columns, gl_MatrixUseAccumulator> c;
    coopMatLoad(a, left, 16, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, right, 0, 16, gl_CooperativeMatrixLayoutColumnMajor);
    coopMatLoad(c, addends, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
#ifdef SATURATING
    c = coopMatMulAdd(a, b, c, gl_MatrixOperandsSaturatingAccumulation);
#else
    c = coopMatMulAdd(a, b, c);
#endif
    coopMatStore(c, sums, 0, 20, gl_CooperativeMatrixLayoutColumnMajor);
  }
#endif
  barrier();
  for (uint index = lane; index < 512; index += 64) put(sums[index] + C(0));
}
