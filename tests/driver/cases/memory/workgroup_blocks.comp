// Shared blocks have explicit layouts and overlay each other.
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shared_memory_block : require
#include "common.glsl"
layout(std430) shared Bytes { uint8_t bytes[64][32]; };
layout(std430) shared Shorts { u16vec4 shorts[64][4]; };
struct Item { u64vec3 ids; uint low; uint high; };
layout(std430) shared Items { Item items[64]; };

void main() {
  items[lane] = Item(u64vec3(next64(), 2, 3), 4, 5);
  barrier();
  bytes[lane ^ 1][next() % 32] = uint8_t(next());
  barrier();
  shorts[lane][next() % 4].y += uint16_t(next());
  barrier();
  put(items[lane].ids); put(items[lane].high); put(bytes[lane][next() % 32]); put(shorts[lane][3]);
}
