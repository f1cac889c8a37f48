// Packed shared variables hold bools, words with atomics and specialization-sized arrays.
// @specialize 0 4 5
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(constant_id = 0) const uint kCount = 3;

struct Cell { uint8_t tags[kCount]; uint16_t weight; bool is_set; uint count; f16vec3 color; };
shared Cell cells[64];
shared uint8_t grid[64][kCount];
shared uint8_t bytes[5000];

void main() {
  for (uint index = 0; index < kCount; ++index) {
    cells[lane].tags[index] = uint8_t(next());
    grid[lane][index] = uint8_t(next());
  }
  cells[lane].weight = uint16_t(next());
  cells[lane].is_set = lane % 3 == 0;
  cells[lane].count = 0;
  cells[lane].color = f16vec3(next_half(), 1, next_half());
  bytes[4900 + lane] = uint8_t(next());
  barrier();
  atomicAdd(cells[lane % 7].count, lane);
  barrier();
  uint other = 63 - lane;
  put(cells[other].tags[lane % kCount]); put(cells[other].weight); put(cells[other].is_set);
  put(cells[other].count); put(cells[other].color); put(grid[other][lane % kCount]);
  put(bytes[4900 + other]);
}
