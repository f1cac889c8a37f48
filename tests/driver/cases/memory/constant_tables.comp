// Constant arrays, structs and matrices under dynamic indices of every integer type.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Entry { int8_t a; u64vec3 b; f16vec2 c; dmat2 d; };
const Entry kEntries[2] = {
    Entry(int8_t(-128), u64vec3(1ul << 63, 0xfffffffful, 7), f16vec2(-0.5, 65504), dmat2(1e300lf, -2, 0.1lf, 4)),
    Entry(int8_t(127), u64vec3(~0ul, 1ul << 32, 0), f16vec2(0.1, 3), dmat2(0))};
const int16_t kShorts[5] = {-1s, 32767s, -32767s, 0s, 256s};
const uint8_t kBytes[4] = {uint8_t(255), uint8_t(128), uint8_t(1), uint8_t(0)};
const dvec4 kPoint = dvec4(1, -2.5, 1e-300lf, 4);

void main() {
  Entry entry = kEntries[next() % 2];
  put(entry.a); put(entry.b); put(entry.c); put(entry.d);
  put(kEntries[lane % 2].d[lane / 2 % 2][lane / 4 % 2]);
  put(kShorts[uint16_t(next()) % 5us]);
  put(kShorts[kBytes[uint8_t(next()) >> 6] & uint8_t(3)]);
  put(kPoint[int8_t(next()) & int8_t(3)]);
  put(hard[lane][uint8_t(next()) + uint8_t(200) & uint8_t(127)]);
}
