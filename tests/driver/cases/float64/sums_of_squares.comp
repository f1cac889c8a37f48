// Signs that are known round a loop, beside ones that only seem to be.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  precise double norm = 0, from_below = -1e6lf, falling = 1, mixed = 0;
  precise dvec2 pair = dvec2(0, 1), one_negative = dvec2(0, -1e6lf);
  for (uint n = 0; n < 3 + lane % 2; ++n) {
    double x = double(int(next())) / 1048576, y = double(int(next())) / 1048576;
    norm += x * x;
    from_below += x * x;
    falling -= norm;
    mixed += x * y;
    pair += dvec2(abs(x), norm);
    one_negative += pair;
  }
  put(norm); put(from_below); put(falling); put(mixed); put(pair); put(one_negative);
}
