// Returns from nested loops and switches, with values that are live after the loops.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

uint64_t search(uint64_t key, inout uint step_count) {
  uint last;
  uint row = 0;
  for (;;) {
    for (uint column = 0; column < 4; ++column) {
      ++step_count;
      switch (uint(key >> (row * 4 + column)) & 15u) {
        case 0: return key + row;
        case 1: continue;
        case 2: key ^= column;
        case 3: break;
        default: key += 3;
      }
      if (key % 11 == 0) return key / 11;
    }
    last = step_count * 7;
    if (++row == 3) break;
  }
  do {
    if (last % 5 == 0) return last;
    last += 2;
  } while (last % 7 != 0);
  return key * last;
}

uint advance(uint index) {
  if (index % 3 == 0) {
    return index + 1;
  } else {
    return index + 2;
  }
}

uint count_digits(uint value) {
  for (uint count = 1;; ++count) {
    value /= 10;
    if (value == 0) return count;
  }
}

void main() {
  uint step_count = 0;
  for (uint index = 0; advance(index) < 9; index = advance(index)) {
    put(search(next64(), step_count));
    put(count_digits(next()));
  }
  put(step_count);
}
