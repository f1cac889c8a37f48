// Each invocation links nodes that point to their own type, and walks them.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#include "common.glsl"
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 32, std430) buffer Node {
  uint8_t tag; float16_t weight; Node link; dvec3 point; uint64_t key;
};
layout(binding = 6) uniform Addresses { uint64_t scratch; };

Node node_at(uint index) { return Node(scratch + 64 * (8 * lane + index)); }

void main() {
  Node head = Node(0ul);
  for (uint k = next() % 8; k < 8; ++k) {
    Node node = node_at(k * 3 % 8);
    node.link = head;
    node.tag = uint8_t(next());
    node.point[k % 3] = next_double();
    head = node;
  }
  if (uint64_t(head.link) != 0) head.link.key += 1;
  for (Node node = head; uint64_t(node) != 0; node = node.link) {
    put(node.tag); put(node.weight); put(node.point); put(node.key);
  }
}
