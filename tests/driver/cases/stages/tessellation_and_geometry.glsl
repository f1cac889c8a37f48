// Per-vertex arrays and patch variables through all five stages.
// @stages vert tesc tese geom frag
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
layout(location = 0) in dvec3 point_in[];
layout(location = 2) in Block { i64vec4 longs; uint index; } block_in[];
#endif

#if defined(STAGE_vert)
layout(location = 0) out dvec3 point;
layout(location = 2) out Block { i64vec4 longs; uint index; } block;
void main() {
  point = dvec3(next_double(), next_double(), next_double());
  block.longs = i64vec4(next64(), 1, next64(), next64());
  block.index = lane;
}
#elif defined(STAGE_tesc)
layout(vertices = 2) out;
layout(location = 0) out dvec3 point[];
layout(location = 2) out Block { i64vec4 longs; uint index; } block[];
layout(location = 5) patch out u64vec3 whole_patch;
void main() {
  point[gl_InvocationID] = point_in[0].zxy * (gl_InvocationID + 1);
  block[gl_InvocationID].longs = block_in[0].longs + gl_InvocationID;
  block[gl_InvocationID].index = block_in[0].index;
  if (gl_InvocationID == 0) {
    whole_patch = u64vec3(block_in[0].longs.wzx);
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1;
  }
}
#elif defined(STAGE_tese)
layout(isolines) in;
layout(location = 5) patch in u64vec3 whole_patch;
layout(location = 0) out dvec3 point;
layout(location = 2) out Block { i64vec4 longs; uint index; } block;
void main() {
  point = point_in[1];
  block.longs = block_in[block_in[0].index % 2].longs ^ i64vec4(0, whole_patch);
  block.index = block_in[0].index;
}
#elif defined(STAGE_geom)
layout(lines) in;
layout(points, max_vertices = 1) out;
layout(location = 0) out dvec3 point;
layout(location = 2) out i64vec4 longs;
void main() {
  gl_Position = vec4((block_in[0].index + 0.5) / 32 - 1, 0, 0, 1);
  gl_PointSize = 1;
  point = point_in[1];
  longs = block_in[0].longs;
  EmitVertex();
}
#else
layout(location = 0) flat in dvec3 point;
layout(location = 2) flat in i64vec4 longs;
void main() { put(point); put(longs); }
#endif
