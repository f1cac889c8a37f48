// Gravitational acceleration from 64 bodies in a plane.
// operations: 5 fmul, 6 fadd, 1 fsqrt, 1 fdiv
layout(binding = 0) readonly buffer Source { uvec4 src[]; };

void main() {
  precise dvec2 position = dvec2(MAKE_DOUBLE(src[64 + (ID & 511)].xy), MAKE_DOUBLE(src[64 + (ID & 511)].zw));
  precise dvec2 acceleration = position;
  for (uint n = 0; n < ROUNDS; ++n) {
    precise dvec2 d = dvec2(MAKE_DOUBLE(src[n].xy), MAKE_DOUBLE(src[n].zw)) - position;
    precise double squared = d.x * d.x + d.y * d.y + 0.001lf;
    acceleration += d * (1.5lf / (squared * sqrt(squared)));
  }
  dst[ID] = BITS(acceleration.x, acceleration.y);
}
