// Runtime arrays keep their lengths when their elements, or the members before them, change.
// @validate --scalar-block-layout
// @aligned_ranges
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Odd { uint8_t bytes[7]; };
layout(binding = 3, std430) readonly buffer A { uint8_t head[3]; uint8_t bytes[]; } a;
layout(binding = 3, std430) readonly buffer B { dvec3 point; uint tag; float16_t halves[]; } b;
layout(binding = 3, std430) readonly buffer C { int16_t head; Odd odds[]; } c;
layout(binding = 3, std430) readonly buffer D { u64vec3 head; uint tag; dvec3 points[]; } d;
layout(binding = 3, scalar) readonly buffer E { u8vec3 head; u16vec3 triples[]; } e;
layout(binding = 3, std430) readonly buffer F { uint8_t head; uint words[]; } f;
layout(binding = 3, std430) readonly buffer G { dvec4 head; dmat3 matrices[]; } g;

void main() {
  put(uvec4(a.bytes.length(), b.halves.length(), c.odds.length(), d.points.length()));
  put(uvec3(e.triples.length(), f.words.length(), g.matrices.length()));
  put(a.bytes[a.bytes.length() - 1 - lane]);
  put(b.halves[b.halves.length() - 1 - lane]);
  put(c.odds[c.odds.length() - 1 - lane].bytes[6]);
  put(d.points[d.points.length() - 1 - lane]);
  put(e.triples[e.triples.length() - 1 - lane]);
  put(g.matrices[g.matrices.length() - 1 - lane][2]);
}
