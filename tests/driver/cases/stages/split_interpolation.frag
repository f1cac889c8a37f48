// Members beside a 64-bit vector can still be interpolated, and selected by a dynamic index.
// @lower features storage16 float64
// @no_run
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
layout(location = 0) in Block { flat dvec3 point; vec2 uv; centroid f16vec2 weights; } blocks[2];
layout(location = 8) flat in int index;
layout(location = 9) pervertexEXT in f16vec3 corners[];
layout(location = 10) __explicitInterpAMD in f16vec2 explicit_corner;
layout(location = 0) out vec4 color;

void main() {
  color.xy = interpolateAtSample(blocks[index].uv, index) + vec2(blocks[index].point.yz);
  color.zw = vec2(blocks[index].weights + corners[index].xy +
                  interpolateAtVertexAMD(explicit_corner, 1));
}
