// Branches on lowered constants fold, and leave merge and continue blocks unreachable.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
uint64_t pick(uint64_t x) {
  uint64_t one = 1;
  while (one << 32 != 0) {
    if (double(one) > 0.5) return x * x;
    x += next64();
  }
  return 0;
}

void main() {
  uint8_t full = uint8_t(255);
  int64_t total = 1;
  for (; full + uint8_t(1) != uint8_t(0); ++total) put(total);
  do {
    total += int64_t(next64());
    if (total * 0 == 0) break;
    total /= 3;
  } while (true);
  switch (int(full) + int(total - total)) {
    case 0: total = 5; break;
    case 255: total *= 3;
    case 256: total += 1; break;
    default: total = 7;
  }
  put(total);
  put(pick(next64()));
}
