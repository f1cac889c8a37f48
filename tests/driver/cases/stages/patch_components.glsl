// Each tessellation control invocation writes one component of shared outputs.
// @stages vert tesc tese frag
// lavapipe miscompiles such stores to 64-bit vectors, so the reference stores whole vectors.
// @reference -DWHOLE_VECTORS
// @lower features
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef STAGE_vert
#define lane gl_VertexIndex
#else
#define lane uint(gl_FragCoord.x)
#endif
#if defined(STAGE_vert) || defined(STAGE_frag)
#include "common.glsl"
#else
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif

#if defined(STAGE_vert)
layout(location = 0) out uint vertex_index;
void main() { vertex_index = lane; }
#elif defined(STAGE_tesc)
layout(vertices = 4) out;
layout(location = 0) in uint vertex_index[];
layout(location = 0) patch out u64vec4 four;
layout(location = 2) patch out u64vec4 in_array[1];
layout(location = 4) patch out u64vec2 two;
layout(location = 5) out uint index[];
void main() {
  const uint64_t x = 0x12345678fffffffeul;
#ifdef WHOLE_VECTORS
  four = x + u64vec4(0, 1, 2, 3);
  in_array[0] = x * u64vec4(2, 3, 4, 5);
  two = u64vec2(~x, ~x >> 1);
#else
  four[gl_InvocationID] = x + gl_InvocationID;
  in_array[0][gl_InvocationID] = x * (gl_InvocationID + 2);
  if (gl_InvocationID < 2) two[gl_InvocationID] = ~x >> gl_InvocationID;
#endif
  index[gl_InvocationID] = vertex_index[0];
  if (gl_InvocationID == 0) gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1;
}
#elif defined(STAGE_tese)
layout(isolines, point_mode) in;
layout(location = 0) patch in u64vec4 four;
layout(location = 2) patch in u64vec4 in_array[1];
layout(location = 4) patch in u64vec2 two;
layout(location = 5) in uint index[];
layout(location = 0) out u64vec4 outputs[3];
void main() {
  gl_Position = vec4((index[0] + 0.5) / 32 - 1, 0, gl_TessCoord.x * 2, 1);
  gl_PointSize = 1;
  outputs = u64vec4[3](four, in_array[0], two.xyxy);
}
#else
layout(location = 0) flat in u64vec4 outputs[3];
void main() { put(outputs[0]); put(outputs[1]); put(outputs[2]); }
#endif
