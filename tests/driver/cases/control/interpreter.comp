// More variables meet more edges than the phi budget allows, so some stay in memory. The locals of
// the cases are dead at the switch's merge block.
// @lower int64
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#define REPEAT8(F, x, n) F(x##a, n) F(x##b, n + 1) F(x##c, n + 2) F(x##d, n + 3) F(x##e, n + 4) F(x##f, n + 5) F(x##g, n + 6) F(x##h, n + 7)
#define REPEAT(F) REPEAT8(F, p, 0) REPEAT8(F, q, 8) REPEAT8(F, r, 16) REPEAT8(F, s, 24) REPEAT8(F, t, 32) REPEAT8(F, u, 40)
#define DECLARE(name, n) uint64_t name = seed * uint64_t(n);
#define EXECUTE(name, n) case n: { uint64_t sum = name + last; if (sum > seed) sum ^= 5ul; last = name = sum; break; }
#define COMBINE(name, n) last = (last << 1) ^ name;

void main() {
  uint64_t seed = next64();
  uint64_t last = 1;
  REPEAT(DECLARE)
  for (uint counter = 0; counter < 40; ++counter) {
    switch ((next() + counter) % 50) { REPEAT(EXECUTE) }
  }
  REPEAT(COMBINE)
  put(last);
}
