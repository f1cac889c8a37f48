// Wide and narrow constants with a SpecId take the given values, in expressions too.
// @specialize 0 8 0xfedcba9876543210
// @specialize 1 8 0xc00921fb54442d18
// @specialize 2 2 0x8001
// @specialize 3 1 0xf0
// @specialize 4 2 0xb555
// @specialize 5 4 1000003
// @specialize 6 8 3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(constant_id = 0) const uint64_t kLong = 1;
layout(constant_id = 1) const double kDouble = 1;
layout(constant_id = 2) const int16_t kShort = 1s;
layout(constant_id = 3) const uint8_t kByte = uint8_t(1);
layout(constant_id = 4) const float16_t kHalf = 1.0hf;
layout(constant_id = 5) const uint kWord = 1;
layout(constant_id = 6) const uint64_t kCount = 1;
const uint64_t kMixed = kLong / kWord + (kLong >> 7);
const u64vec3 kVector = u64vec3(kLong, kMixed, 5);
const int16_t kWrapped = kShort + kShort;
const uint kLength = uint(kCount) * 2;

void main() {
  put(kLong); put(kDouble * next_double()); put(kShort); put(kByte); put(kHalf); put(kMixed);
  put(kVector[lane % 3]); put(kWrapped); put(kByte > uint8_t(next())); put(next64() % kLong);
  uint64_t values[kLength];
  for (uint k = 0; k < kLength; ++k) values[k] = next64();
  put(values[next() % kLength]);
}
