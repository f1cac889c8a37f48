// Narrow values behind addresses that are aligned only as far as their type asks.
// @validate --scalar-block-layout
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#include "common.glsl"
layout(buffer_reference, buffer_reference_align = 1, scalar) buffer Bytes { u8vec3 rgb; int8_t rest[]; };
layout(buffer_reference, buffer_reference_align = 1, scalar) buffer Quad { u8vec4 value; };
layout(buffer_reference, buffer_reference_align = 2, scalar) buffer Halves { f16vec4 value; i16vec3 more; };
layout(binding = 6) uniform Addresses { uint64_t scratch; uint64_t destination; };

void main() {
  Bytes bytes = Bytes(scratch + next() % 60000);
  put(bytes.rgb); put(bytes.rest[next() % 100]);
  put(Quad(scratch + next() % 60000).value);
  Halves halves = Halves(scratch + 2 * (next() % 30000));
  put(halves.value); put(halves.more[lane % 3]);

  // The ends of the first rows of results, which put() does not reach.
  Bytes(destination + 200 + 5 * lane).rgb = u8vec3(next2(), 9);
  Bytes(destination + 200 + 5 * lane).rest[1] = int8_t(next());
  Quad(destination + 1024 + 201 + 5 * lane).value = u8vec4(next2(), 1, 2);
  Halves(destination + 2048 + 100 + 14 * lane).value = halves.value;
  Halves(destination + 2048 + 100 + 14 * lane).more.xz = i16vec2(next2());
}
