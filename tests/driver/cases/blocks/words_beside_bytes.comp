// Floats, matrices, booleans and atomics on 32-bit members of a block that also has narrow ones.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Item { uint8_t tag; vec3 position; bool alive; mat2 basis; int score; };
layout(binding = 4, std430) buffer Block {
  uint16_t head; uint total; int least; layout(row_major) mat3 turned[64]; Item items[64];
} blocks[2];

void main() {
  Item item = blocks[0].items[lane];
  put(item.tag); put(item.position); put(item.alive); put(item.basis);
  atomicAdd(blocks[0].total, uint(item.tag));
  atomicMin(blocks[0].least, item.score);
  put(atomicCompSwap(blocks[0].items[lane].score, item.score, 5));
  put(blocks[0].turned[lane][lane % 3]);
  blocks[1].turned[lane] = transpose(blocks[0].turned[lane]);
  item.alive = next() > 99;
  blocks[1].items[lane] = item;
}
