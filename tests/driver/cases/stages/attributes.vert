// Vertex attributes keep their Locations, and transform feedback its offsets.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in dvec3 position;
layout(location = 2) in dmat2x4 transform;
layout(location = 6) in u64vec2 ids[2];
layout(location = 8) in f16vec4 colour;
layout(location = 9) in u16vec2 cell;
layout(location = 0, xfb_buffer = 0, xfb_offset = 8, xfb_stride = 64) out dvec4 captured;
layout(location = 2) out f16mat2 basis;

void main() {
  captured = transform * position.xy + double(ids[cell.x].y);
  basis = f16mat2(colour);
  gl_Position = vec4(position, 1);
}
