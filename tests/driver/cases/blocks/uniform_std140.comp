// Every type read from a std140 uniform block, whole and by dynamic index.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "record.glsl"
layout(binding = 2, std140) uniform Block {
  uint16_t first; Record records[8]; layout(row_major) Record turned; uint8_t bytes[5]; double doubles[3];
};

void main() {
  put(first);
  PUT_RECORD(records[lane % 8]);
  PUT_PARTS(records[lane / 8]);
  PUT_PARTS(turned);
  Record copy = turned;
  PUT_RECORD(copy);
  put(bytes[next() % 5]);
  put(doubles[next() % 3]);
}
