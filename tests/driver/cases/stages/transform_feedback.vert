// Every captured word keeps its buffer and offset, despite the padding before 64-bit members.
// @no_run
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Sample { float weight; double value; };
struct Tail { uint64_t key; float weight; };
layout(location = 0, xfb_buffer = 0, xfb_offset = 8, xfb_stride = 160) out Sample single;
layout(location = 2, xfb_buffer = 0, xfb_offset = 24) out Tail tails[2];
layout(location = 6, xfb_buffer = 0, xfb_offset = 56) out dmat2x3 matrix;
layout(location = 10, xfb_buffer = 0, xfb_offset = 104) out dvec4 vector;
layout(location = 12, xfb_buffer = 1, xfb_stride = 64) out Block {
  layout(xfb_offset = 0) float first;
  dvec3 not_captured;
  layout(xfb_offset = 16) Sample nested;
  layout(xfb_offset = 32) u64vec3 last;
} block;
layout(location = 19) out dmat3 not_captured;

void main() {
  const double value = gl_VertexIndex;
  single = Sample(1, value);
  tails[gl_VertexIndex & 1] = Tail(uint64_t(value), 2);
  matrix = dmat2x3(value);
  vector = dvec4(value);
  block.first = 3;
  block.not_captured = dvec3(value);
  block.nested = single;
  block.last = u64vec3(value);
  not_captured = dmat3(value);
}
