// Bitcasts between 64-bit values and every other number of lanes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
void main() {
  uint64_t x = next64();
  put(unpack16(x)); put(unpack16(int64_t(x) + 1)); put(unpack32(int64_t(x)));
  put(pack64(u16vec4(next2(), next2()) + 40000us)); put(pack64(i16vec4(next2(), -1, -2)));
  put(doubleBitsToUint64(dvec3(next_double(), -0.0, 1)) + 1);
  put(int64BitsToDouble(i64vec2(doubleBitsToInt64(next_double()) ^ 1, 1l << 62)) * 2);
  put(bool(x << 32)); put(uint64_t(x > 99)); put(i64vec2(bvec2(lane & 1, lane & 2)));
}
