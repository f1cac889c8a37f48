// Shared and private variables with null initialisers.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_null_initializer : require
#include "common.glsl"
struct Item { uint8_t a; dvec3 b; f16vec2 c; int64_t d; };
shared Item items[64] = {};
shared uint16_t shorts[65] = {};
Item mine[2] = {};

void main() {
  items[lane].b[lane % 3] = next_double();
  if (lane % 2 == 0) shorts[lane] = uint16_t(next());
  mine[lane % 2].d = int64_t(next64());
  barrier();
  put(items[lane ^ 1].a); put(items[lane ^ 1].b); put(items[lane].c); put(shorts[lane + 1]);
  put(mine[0].d); put(mine[1].b);
}
