// Scales a row of halves, and stores each result as a half. One invocation owns each output word.
layout(binding = 0) readonly buffer Source { uint16_t src[]; };
layout(binding = 1) writeonly buffer HalfResult { float16_t half_dst[]; };

void main() {
  for (uint n = 0; n < ROUNDS; ++n) {
    // The mask keeps the value finite and normal.
    float16_t value = uint16BitsToFloat16(src[ID + n & 1023] & 0x83ffus | 0x3c00us);
    half_dst[ID * 8 + (n & 7)] = value * 1.5hf;
  }
}
