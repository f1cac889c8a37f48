// Image queries may have results of any width.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "common.glsl"
layout(binding = 7) uniform writeonly image2D picture;
layout(binding = 8) uniform writeonly image2DMS multisampled;

spirv_instruction(capabilities = [50], id = 104) u16vec2 query_size(writeonly image2D image);
spirv_instruction(capabilities = [50], id = 107) int64_t query_samples(writeonly image2DMS image);

void main() {
  put(query_size(picture) + 1us);
  put(query_samples(multisampled) << 40);
}
