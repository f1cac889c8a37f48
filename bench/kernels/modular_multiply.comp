// Repeated multiplication modulo a number below 2^30 that is known only at run time.
layout(binding = 0) readonly buffer Source { uvec2 src[]; };

void main() {
  uint modulus = src[0].x >> 2 | 0x20000001u, x = src[ID & 1023].x >> 3, factor = src[ID & 1023].y >> 3;
#ifdef MANUAL
  // Two float estimates of the quotient, and one correction.
  precise float reciprocal = (1.0 - 1.0 / 524288.0) / float(modulus);
  for (uint n = 0; n < ROUNDS; ++n) {
    uvec2 remainder = mul_wide(x, factor);
    remainder = sub64(remainder, mul_wide(uint((float(remainder.y) * 4294967296.0 + float(remainder.x)) * reciprocal), modulus));
    x = remainder.x - uint((float(remainder.y) * 4294967296.0 + float(remainder.x)) * reciprocal) * modulus;
    x = min(x, x - modulus);
  }
#else
  for (uint n = 0; n < ROUNDS; ++n) x = uint(uint64_t(x) * factor % modulus);
#endif
  dst[ID] = uvec4(x, 0, 0, 0);
}
