// Emulation that branches lands in loop headers, continue constructs and short circuits.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
int64_t first_multiple(int64_t from, int64_t step) {
  for (int k = 0; k < 5; ++k, from -= 3) {
    if (from / step * step == from) return from;
    if (k == 3 && from < 0) break;
  }
  return -1;
}

void main() {
  uint64_t divisor = uint64_t(next() % 1000) + 70;
  for (uint64_t x = next64(); x / divisor > 0; x /= divisor) {
    if (x % 3 == 0) continue;
    put(x % divisor);
  }
  precise double y = abs(next_double()) + 1;
  do {
    y = sqrt(y * 0.25);
  } while (y / 3 > 0.1 && y + 1 > 1.3);
  put(y);
  for (uint8_t wraps = uint8_t(250); wraps != uint8_t(lane % 4); ++wraps) put(wraps);
  precise float16_t sum = 0.0hf;
  for (int16_t k = 32765s; k > 0s; ++k) sum += abs(next_half());
  put(sum);
  put(first_multiple(int64_t(next64()) >> 1, int64_t(next() % 5) + 1));
}
