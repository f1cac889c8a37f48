// Narrow stores that are combined into words: interleaved, at an alignment known only at run time,
// and across loops whose ranges start and end inside words that other invocations also write.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Quantized { float16_t scale; uint8_t values[16]; };
layout(binding = 3, std430) readonly buffer Source { uint8_t source[]; };
layout(binding = 4, std430) buffer Target {
  Quantized blocks[64];
  Quantized looped[64];
  uint16_t shorts[64 * 32];
  uint8_t odd[64 * 9];
  uint8_t ragged[64 * 11];
  uint8_t aligned[64 * 16];
  uint8_t overlapping[64 * 12];
  uint8_t interrupted[64 * 8];
  uint8_t chained[64 * 8];
} targets[2];
#define target targets[1]
#define REPEAT4(statement, k) statement(k) statement(k + 1) statement(k + 2) statement(k + 3)

void main() {
  target.blocks[lane].scale = float16_t(lane);
#define BLOCK(k) target.blocks[lane].values[k] = source[16 * lane + k];
  REPEAT4(BLOCK, 0) REPEAT4(BLOCK, 12) REPEAT4(BLOCK, 4) REPEAT4(BLOCK, 8)
#define SHORTS(k) target.shorts[32 * lane + 16 + k] = source[lane + k]; target.shorts[32 * lane + k] = uint16_t(k);
  REPEAT4(SHORTS, 1)
  target.shorts[32 * lane + 2] = uint16_t(lane);
#define ODD(k) target.odd[9 * lane + k] = source[k + lane];
  ODD(8) REPEAT4(ODD, 0) REPEAT4(ODD, 4)

  uint count = hard[lane][0] % 12;
  for (uint k = 0; k < 16; ++k) target.looped[lane].values[k] = source[lane + k];
  for (uint k = lane % 2; k < count; ++k) target.ragged[11 * lane + k] = source[k];
  for (int k = 0; k < 8; ++k) {
    target.aligned[16 * lane + k] = source[lane + k];
    target.aligned[16 * lane + k + 8] = uint8_t(k);
  }
  // These loops observe the order of their stores, or may end early.
  for (uint k = 0; k < 8; ++k) {
    target.overlapping[12 * lane + k] = source[lane + k];
    target.overlapping[12 * lane + k + 2] = uint8_t(k);
  }
  for (uint k = 0; k < 8; ++k) {
    target.interrupted[8 * lane + k] = source[lane + k];
    if (k == count) break;
  }
  for (uint k = 1; k < 8; ++k) target.chained[8 * lane + k] = target.chained[8 * lane + k - 1] + uint8_t(3);
  put(count);
}
