// Points inside the set, so that every invocation has the same trip count.
// operations: 3 fmul, 4 fadd
layout(binding = 0) readonly buffer Source { uvec4 src[]; };

void main() {
  precise double cx = MAKE_DOUBLE(src[ID & 1023].xy) * 0.0625lf, cy = MAKE_DOUBLE(src[ID & 1023].zw) * 0.0625lf;
  precise double x = cx, y = cy;
  for (uint n = 0; n < ROUNDS; ++n) {
    precise double product = x * y;
    x = x * x - y * y + cx;
    y = product + product + cy;
  }
  dst[ID] = BITS(x, y);
}
