// The PCG32 generator: a 64-bit congruential state, and a permutation of it as the output.
layout(binding = 0) readonly buffer Source { uvec2 src[]; };

void main() {
  uint sum = 0;
#ifdef MANUAL
  uvec2 state = src[ID & 1023];
  for (uint n = 0; n < ROUNDS; ++n) {
    uvec2 mixed = state ^ uvec2(state.x >> 18 | state.y << 14, state.y >> 18);
    uint bits = mixed.x >> 27 | mixed.y << 5, rotation = state.y >> 27;
    sum += bits >> rotation | bits << (-rotation & 31);
    state = add64(mul64(state, uvec2(0x4c957f2du, 0x5851f42du)), uvec2(0xf767814fu, 0x14057b7eu));
  }
#else
  uint64_t state = pack64(src[ID & 1023]);
  for (uint n = 0; n < ROUNDS; ++n) {
    uint bits = uint((state >> 18 ^ state) >> 27), rotation = uint(state >> 59);
    sum += bits >> rotation | bits << (-rotation & 31);
    state = state * 0x5851f42d4c957f2dul + 0x14057b7ef767814ful;
  }
#endif
  dst[ID] = uvec4(sum, 0, 0, 0);
}
