// Sixteen 16x16x16 products of halves with float sums. TILED selects the plain GLSL version, in
// which the workgroup stages each pair of factors in shared memory.
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { float16_t factors[]; };
layout(binding = 1) writeonly buffer Result { float products[]; };

// Every product has the same factors and the same destination.
#define PRODUCT_COUNT 16
#define ID gl_GlobalInvocationID.x

#ifdef TILED
shared float a[256], b[256];

void main() {
  for (uint product = 0; product < PRODUCT_COUNT; ++product) {
    for (uint index = ID % 64; index < 256; index += 64) {
      a[index] = float(factors[index]);
      b[index] = float(factors[256 + index]);
    }
    barrier();
    for (uint index = ID % 64; index < 256; index += 64) {
      float sum = 0;
      for (uint k = 0; k < 16; ++k) sum += a[(index & ~15u) + k] * b[k * 16 + (index & 15u)];
      products[index] = sum;
    }
    barrier();
  }
}
#else
void main() {
  for (uint product = ID % 64 / gl_SubgroupSize; product < PRODUCT_COUNT; product += gl_NumSubgroups) {
    coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> b;
    coopMatLoad(a, factors, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, factors, 256, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(coopMatMulAdd(a, b, coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>(0)),
                 products, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  }
}
#endif
