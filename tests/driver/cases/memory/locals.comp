// Records in function and private variables, with dynamic indices, copies and comparisons.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "record.glsl"
layout(binding = 3, std430) readonly buffer Source { Record sources[64]; };
Record kept;

void main() {
  Record local[2] = {sources[lane], sources[63 - lane]};
  uint which = next() % 2;
  SET_PARTS(local[which]);
  kept = next() % 2 == 0 ? local[0] : local[1];
  kept.i[next() % 4] = 5;
  PUT_RECORD(kept);
  PUT_PARTS(local[which]);
  put(local[0].inner == sources[lane].inner);
  put(kept.shorts != local[1].shorts);
}
