// Packed and saturating dot products, on a device that has no integer dot products.
// @compile --target-env vulkan1.3
// @lower none features
// @lower_names dot-product
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_integer_dot_product : require
#include "common.glsl"

void main() {
  for (int round = 0; round < 8; ++round) {
    uint a = next(), b = next(), c = next();
    put(dotPacked4x8EXT(a, b)); put(dotPacked4x8EXT(int(a), int(b))); put(dotPacked4x8EXT(int(a), b));
    put(dotPacked4x8AccSatEXT(a, b, c)); put(dotPacked4x8AccSatEXT(int(a), int(b), int(c)));
    put(dotPacked4x8AccSatEXT(int(a), b, int(c))); put(dotEXT(i16vec2(a, b), i16vec2(c, 3)));
  }
}
