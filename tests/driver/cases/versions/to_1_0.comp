// What SPIR-V 1.1 to 1.6 add, in SPIR-V 1.0: the StorageBuffer class, logical copies, composite
// selects, LocalSizeId, constant tables, loop controls, image extensions and debug information.
// @compile --target-env vulkan1.3
// @compile --target-env vulkan1.3 -gVS
// @lower_names spirv-1.1
// @lower none features
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes2 : require
#include "common.glsl"
struct Item { uvec2 key; uint values[3]; uint64_t id; };
layout(binding = 2, std140) uniform Source { Item sources[64]; };
layout(binding = 4, std430) buffer Block { Item items[]; } blocks[2];
const uint kPrimes[5] = {2, 3, 5, 7, 11};

void main() {
  Item a = sources[lane];
  Item b = blocks[0].items[lane];
  Item chosen = a.key.x < b.key.x ? a : b;
  chosen.key = a.key.y > b.key.y ? a.key : b.key;
  [[max_iterations(3), dependency_length(1), unroll]] for (uint n = 0; n < 3; ++n)
    chosen.values[n] *= kPrimes[(lane + n) % 5];
  blocks[1].items[lane] = chosen;
  put(atomicAdd(blocks[0].items[lane].key.x, 1));
  put(blocks[0].items.length());
}
