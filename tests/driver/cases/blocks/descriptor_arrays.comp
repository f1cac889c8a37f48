// Arrays of blocks under uniform and non-uniform indices.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#include "common.glsl"
struct Item { uint8_t a; float16_t b; uint64_t c; dvec3 d; int16_t e; };
layout(binding = 4, std430) buffer Storage { uint16_t head; Item items[]; } storage[];
layout(binding = 5, std140) uniform Uniforms { Item items[64]; } uniforms[2];

void main() {
  uint same = hard[0][0] % 2;
  put(storage[same].head);
  put(uniforms[same].items[lane].d);
  put(uniforms[1 - same].items[lane].b);
  uint mine = next() % 2;
  put(storage[nonuniformEXT(mine)].items[lane].c);
  put(uniforms[nonuniformEXT(mine)].items[lane].e);
  storage[nonuniformEXT(mine)].items[lane].a += uint8_t(next());
  storage[nonuniformEXT(mine)].items[lane].d[lane % 3] = next_double();
  storage[same].items[64 + lane] = uniforms[same].items[lane];
  put(storage[same].items.length());
}
