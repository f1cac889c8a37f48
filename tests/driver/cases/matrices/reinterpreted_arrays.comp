// Copies a matrix between arrays whose element type differs from its component type. The rows do
// not fill the last word, whose other bytes must be preserved.
// @compile --target-env vulkan1.3 -DCOMPONENT=float16_t -DSIZE=2 -DELEMENT=uvec2 -DELEMENT_SIZE=8
// @compile --target-env vulkan1.3 -DCOMPONENT=int8_t -DSIZE=1 -DELEMENT=uint -DELEMENT_SIZE=4
// @compile --target-env vulkan1.3 -DCOMPONENT=float -DSIZE=4 -DELEMENT=u8vec4 -DELEMENT_SIZE=4
// @compile --target-env vulkan1.3 -DCOMPONENT=uint -DSIZE=4 -DELEMENT=float16_t -DELEMENT_SIZE=2
// @reference -DREFERENCE
// @lower_names cooperative-matrix
// @lower features none
#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;

#ifdef REFERENCE
#undef ELEMENT
#define ELEMENT uint8_t
#endif
layout(binding = 3) readonly buffer Source { ELEMENT source[]; };
layout(binding = 1) buffer Destination { ELEMENT destination[]; };

void main() {
#ifdef REFERENCE
  if (gl_LocalInvocationIndex != 0) return;
  for (uint row = 0; row < 4; ++row) {
    for (uint offset = 0; offset < 3 * SIZE; ++offset) destination[64 + row * 48 + offset] = source[16 + row * 32 + offset];
  }
#else
  if (gl_SubgroupID != 0) return;
  coopmat<COMPONENT, gl_ScopeSubgroup, 4, 3, gl_MatrixUseA> matrix;
  coopMatLoad(matrix, source, 16 / ELEMENT_SIZE, 32 / ELEMENT_SIZE, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(matrix, destination, 64 / ELEMENT_SIZE, 48 / ELEMENT_SIZE, gl_CooperativeMatrixLayoutRowMajor);
#endif
}
