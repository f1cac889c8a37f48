// Line information, and NonSemantic.Shader.DebugInfo.100 about retyped and deleted variables.
// @compile -g
// @compile -gVS
// @compile -gV --target-env vulkan1.1
// SwiftShader crashes on this debug info, lowered or not.
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#include "common.glsl"
struct Item { dvec3 point; uint8_t tag; f16vec2 weights; };
layout(buffer_reference) buffer Link;
layout(buffer_reference, std430) buffer Link { Link other; uint16_t value; };
layout(binding = 3, std430) readonly buffer Source { Item sources[64]; };
layout(binding = 6) uniform Addresses { uint64_t scratch; };
layout(push_constant) uniform Constants { int64_t offset; int16_t scale; };
shared uint64_t totals[64];
const uint64_t kOdd = 0x9e3779b97f4a7c15ul;

uint64_t scramble(inout Item item, uint64_t x) {
  dmat2 unused = dmat2(1);
  for (int8_t k = int8_t(0); k < int8_t(3); ++k) {
    uint64_t quotient = x / (item.tag + 1ul);
    x = quotient * kOdd;
  }
  item.point.y = double(x);
  return x;
}

void main() {
  Item item = sources[lane];
  totals[lane] = scramble(item, next64()) + offset * scale;
  barrier();
  put(totals[63 - lane]); put(item.point); put(item.weights); put(Link(scratch).value);
}
