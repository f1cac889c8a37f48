// operations: 1 fmul, 1 fadd
layout(binding = 0) readonly buffer Source { uvec4 src[]; };

void main() {
  precise double sum = 3;
  for (uint n = 0; n < ROUNDS; ++n) {
    uvec4 pair = src[ID + n & 1023];
    sum += MAKE_DOUBLE(pair.xy) * MAKE_DOUBLE(pair.zw);
  }
  dst[ID] = BITS(sum, sum);
}
