// Values and pointers as parameters and results. Overloads become equal once they are lowered.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Pair { i64vec3 wide; u8vec2 narrow; };

uint64_t twist(uint64_t x) { return x * 3 + (x >> 40); }
uvec2 twist(uvec2 x) { return x.yx; }
double twist(double x) { return -x; }
uint8_t twist(uint8_t x) { return x * uint8_t(77); }
int16_t twist(int16_t x) { return x - 30000s; }
uint twist(uint x) { return x + 1; }
float16_t twist(float16_t x) { return x * 3.0hf; }
float twist(float x) { return x * 2; }

Pair exchange(inout Pair a, const Pair b, out dmat2x3 m, inout uint16_t counts[3]) {
  Pair old = a;
  a = b;
  m = dmat2x3(b.narrow.x);
  if (b.wide.x < 0) return b;
  counts[b.narrow.y % uint8_t(3)] += 65000us;
  return old;
}

void main() {
  put(twist(next64())); put(twist(next2())); put(twist(next_double())); put(twist(next()));
  put(twist(uint8_t(next())) / uint8_t(3)); put(twist(int16_t(next())) < 0s);
  put(twist(next_half())); put(twist(next_float()));
  Pair a = Pair(i64vec3(next64(), -1, 2), u8vec2(next2()));
  Pair b = Pair(i64vec3(next64(), 3, next64()), u8vec2(next2()));
  dmat2x3 m;
  uint16_t counts[3] = {1000us, 2000us, 3000us};
  Pair old = exchange(a, b, m, counts);
  put(old.wide); put(old.narrow); put(a.wide); put(m); put(counts[lane % 3] >> 3);
}
