// The SplitMix64 finaliser over a stream of keys.
layout(binding = 0) readonly buffer Source { uvec2 src[]; };

void main() {
#ifdef MANUAL
  uvec2 h = src[ID & 1023];
  for (uint n = 0; n < ROUNDS; ++n) {
    h = add64(h, src[n]);
    h = mul64(h ^ uvec2(h.x >> 30 | h.y << 2, h.y >> 30), uvec2(0x1ce4e5b9u, 0xbf58476du));
    h = mul64(h ^ uvec2(h.x >> 27 | h.y << 5, h.y >> 27), uvec2(0x133111ebu, 0x94d049bbu));
    h ^= uvec2(h.x >> 31 | h.y << 1, h.y >> 31);
  }
  dst[ID] = uvec4(h, 0, 0);
#else
  uint64_t h = pack64(src[ID & 1023]);
  for (uint n = 0; n < ROUNDS; ++n) {
    h += pack64(src[n]);
    h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9ul;
    h = (h ^ h >> 27) * 0x94d049bb133111ebul;
    h ^= h >> 31;
  }
  dst[ID] = uvec4(unpack32(h), 0, 0);
#endif
}
