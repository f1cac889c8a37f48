// A radix-2 butterfly, iterated on its own results.
// operations: 4 fmul, 6 fadd
layout(binding = 0) readonly buffer Source { uvec4 src[]; };

void main() {
  precise dvec2 a = dvec2(MAKE_DOUBLE(src[ID & 1023].xy), MAKE_DOUBLE(src[ID & 1023].zw)), b = a.yx;
  precise dvec2 w = dvec2(MAKE_DOUBLE(src[0].xy), MAKE_DOUBLE(src[0].zw)) * 0.5lf;
  for (uint n = 0; n < ROUNDS; ++n) {
    precise dvec2 rotated = dvec2(b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x);
    b = a - rotated;
    a += rotated;
  }
  dst[ID] = BITS(a.x, b.y);
}
