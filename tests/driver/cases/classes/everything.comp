// An operation of every class, with float operands for which each expansion is exact.
// @lower imul64,isign64,divmod64,select64,icmp64,iadd64,iabs64,ineg64,logic64,minmax64,shift64,conv64,phi64
// @lower flrp,ffma,fdiv,fpow,fsqrt,ffract,fsat,pack,carry,vec3
// @lower features,pack,carry,flrp,vec3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
void integers() {
  i64vec2 a = i64vec2(next64(), next64());
  int64_t b = int64_t(next64()) >> 1 | 2;
  uint64_t u = next64();
  put(a * b); put(sign(a)); put(abs(a.x)); put(-a.y); put(a + b); put(b - a.x); put(~a & b ^ (a.x | u));
  put(a.x / (b * 2)); put(u % uint64_t(b)); put(u / 10);
  put(mix(a, a.yx, lessThan(a, i64vec2(b)))); put(u >= uint64_t(b)); put(a.x == a.y);
  put(min(a, b)); put(max(u, uint64_t(b))); put(clamp(b, -99l, 1l << 40));
  put(a << next() % 64); put(a.x >> u % 64); put(u >> 33);
  put(float(b)); put(double(u)); put(int64_t(next_float() * 1e15)); put(int64_t(int(next()))); put(uint16_t(u));
  int64_t copy = b;
  for (uint k = next() % 4; k > 0; --k) {
    int64_t old = copy;
    copy = a.x;
    a.x = old;
  }
  put(copy);
}

void floats() {
  vec3 a = vec3(next_small(), next_small(), next_small());
  float b = next_small(), t = next_small() / 16.0;
  precise float exact = mix(a.x, b, t);
  put(exact + 99); put(mix(a, vec3(b), t) + 99); put(mix(a.x, b, float(t < 0)));
  put(mix(double(a.y), double(b), double(t)) + 99); put(mix(float16_t(a.z), float16_t(b), float16_t(t)) + 0.03125hf);
  put(fma(a, a, vec3(0.5))); put(fract(a * 0.25)); put(clamp(a / 8, 0.0, 1.0));
  put(round(a * b / b)); put(round(pow(abs(b), 2 + lane % 2))); put(round(sqrt(a * a)));
}

void packing() {
  uint word = next(), high, low;
  put(packUint2x32(next2()) + 1); put(unpackUint2x32(next64() + 1)); put(unpackDouble2x32(next_double() * 2));
  put(packUint2x16(u16vec2(next2()) + 1us)); put(unpackUint2x16(word)); put(word >> 8 & 255); put(word >> 16 & 0xffff);
  put(packHalf2x16(vec2(next_half(), next_half()))); put(unpackHalf2x16(word & 0x8fff8fff ^ 0x30003000));
  vec4 v = vec4(next_small(), next_small(), next_small(), next_small()) / 8;
  put(uvec4(packUnorm2x16(v.xy), packSnorm2x16(v.zw), packUnorm4x8(v), packSnorm4x8(v)));
  put(ivec2(round(unpackUnorm2x16(word) * 65535))); put(ivec2(round(unpackSnorm2x16(word) * 32767)));
  put(ivec4(round(unpackUnorm4x8(word) * 255))); put(ivec4(round(unpackSnorm4x8(word) * 127)));
  put(uaddCarry(word, next(), high)); put(high); put(usubBorrow(word, next(), high)); put(high);
  umulExtended(word, next(), high, low);
  put(high); put(low);
  ivec2 highs, lows;
  imulExtended(ivec2(next2()), ivec2(word), highs, lows);
  put(highs); put(lows);
}

shared vec3 points[64];
ivec3 kept[2];

void vectors() {
  uvec3 local[2] = {uvec3(next2(), 1), uvec3(2, next2())};
  points[lane] = vec3(next_small(), 1, 2);
  kept[lane % 2] = ivec3(local[next() % 2]);
  barrier();
  put(points[lane ^ 1]); put(kept[lane % 2]);
}

void main() {
  integers();
  floats();
  packing();
  vectors();
}
