// One shader in every version of SPIR-V. The first ones have BufferBlock, no select of structs,
// and only inputs and outputs in an entry point's list.
// @compile --target-env vulkan1.0
// @compile -V --target-env spirv1.1
// @compile -V --target-env spirv1.2
// @compile --target-env vulkan1.1
// @compile -V --target-env spirv1.4
// @compile --target-env vulkan1.3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Item { u64vec3 ids; uint16_t tag; dvec2 point; };
layout(binding = 4, std430) buffer Block { float16_t head; Item items[]; } blocks[2];
layout(binding = 2, std140) uniform Source { Item sources[64]; };

void main() {
  Item a = sources[lane];
  Item b = blocks[0].items[lane];
  bool first = next() % 2 == 0;
  Item chosen = first ? a : b;
  chosen.ids = mix(chosen.ids, a.ids + 1, lessThan(a.ids, b.ids));
  chosen.point = first ? b.point : a.point;
  chosen.tag += 1us;
  blocks[1].items[lane] = chosen;
  put(chosen.ids[next() % 3]); put(blocks[0].head); put(blocks[0].items.length());
}
