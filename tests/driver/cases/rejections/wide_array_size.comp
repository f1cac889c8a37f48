// The size of an array must stay a constant, which 64-bit division over a SpecId cannot.
// @rejected --spec
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(constant_id = 0) const uint kCount = 4;
shared uint values[uint((uint64_t(kCount) << 40) / 0x3000000001ul)];

void main() {
  values[0] = 1;
  put(values[lane]);
}
