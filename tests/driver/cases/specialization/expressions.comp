// Wide and narrow expressions over 32-bit constants follow the values that the pipeline gives.
// @specialize 0 4 0xfffffff1
// @specialize 1 4 0x80000123
// @specialize 2 4 0
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(constant_id = 0) const uint kA = 1;
layout(constant_id = 1) const int kB = 1;
layout(constant_id = 2) const bool kFlag = true;
const uint64_t kProduct = uint64_t(kA) * kA + 0xfffffffful;
const int64_t kSigned = -(int64_t(kB) << 20) / 7;
const uint64_t kChosen = kFlag ? kProduct : ~kProduct;
const bool kIsLarge = kProduct > 1ul << 40;
const uint kHigh = uint(kProduct >> 32);
const uint kDerived = kIsLarge ? kHigh + 1 : 0;
const uvec2 kPair = uvec2(kHigh, kA);
const i64vec3 kVector = i64vec3(kSigned, kB, 2);
const i64vec2 kSwizzled = kVector.yx;
const uint8_t kByte = uint8_t(kA) + uint8_t(100);
const int16_t kShort = int16_t(kB) * 1000s >> 2;
const bool kWraps = kByte < uint8_t(100);

uint64_t in_another_function() { return kChosen % kProduct; }

void main() {
  if (lane % 2 == 0) put(kProduct);
  put(kProduct + lane); put(kSigned); put(in_another_function()); put(kIsLarge); put(kDerived); put(kPair);
  put(kVector[lane % 3]); put(kSwizzled); put(kByte); put(kShort); put(kWraps);
}
