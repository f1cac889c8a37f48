// A dot product with 4-bit weights in blocks of 18 bytes: a half for the scale, then 16 bytes.
#ifdef MANUAL
layout(binding = 0) readonly buffer Source { uint src[]; };

// UnpackHalf2x16 may flush subnormals.
float to_float(uint bits) {
  uint magnitude = bits & 0x7fff;
  uint normal = (magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000u : 0x70000000u);
  uint result = magnitude < 0x400 ? floatBitsToUint(float(magnitude) * (1.0 / 16777216.0)) : normal;
  return uintBitsToFloat(result | bits << 16 & 0x80000000u);
}

uint load_halfword(uint offset) { return src[offset >> 2] >> (offset & 2) * 8; }
#else
struct Block { float16_t scale; uint8_t weights[16]; };
layout(binding = 0) readonly buffer Source { Block src[]; };
#endif

#ifdef MANUAL
#define BYTES(k) uint pair##k = load_halfword(block * 18 + 2 + k); uvec2 bytes##k = uvec2(pair##k, pair##k >> 8);
#else
#define BYTES(k) uvec2 bytes##k = uvec2(src[block].weights[k], src[block].weights[k + 1]);
#endif
#define STEP(k) BYTES(k) \
  block_sum += float(bytes##k.x & 15) * x.x + float(bytes##k.x >> 4 & 15) * x.y + \
          float(bytes##k.y & 15) * x.z + float(bytes##k.y >> 4 & 15) * x.w;

void main() {
  precise float sum = 0;
  vec4 x = vec4(ID & 7, 2, 3, 5);
  for (uint n = 0; n < ROUNDS; ++n) {
    uint block = ID + n & 255;
    precise float block_sum = -8 * (x.x + x.y + x.z + x.w);
    STEP(0) STEP(2) STEP(4) STEP(6) STEP(8) STEP(10) STEP(12) STEP(14)
#ifdef MANUAL
    float scale = to_float(load_halfword(block * 18));
#else
    float scale = float(src[block].scale);
#endif
    sum += abs(scale) < 4 ? block_sum * scale : 0;
  }
  dst[ID] = uvec4(floatBitsToUint(sum), 0, 0, 0);
}
