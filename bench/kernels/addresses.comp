// Tensor addressing with 64-bit offsets, of which the load needs only the low bits.
layout(binding = 0) readonly buffer Source { uvec2 src[]; };

void main() {
  uint row = src[ID & 1023].x >> 16, stride = src[1].x >> 8, sum = 0;
  uvec2 base = src[2];
#ifdef MANUAL
  uvec2 start = add64(base, mul_wide(row, stride));
  for (uint n = 0; n < ROUNDS; ++n) sum += src[bitfieldExtract(start.x + n * 24, 3, 10)].y + (row + n) / 6;
#else
  uvec2 start = unpack32(pack64(base) + uint64_t(row) * stride);
  for (uint n = 0; n < ROUNDS; ++n) {
    uint64_t offset = pack64(base) + uint64_t(row) * stride + uint64_t(n) * 24;
    sum += src[uint(offset / 8 % 1024)].y + uint((uint64_t(row) + n) / 6);
  }
#endif
  dst[ID] = uvec4(sum, start, 0);
}
