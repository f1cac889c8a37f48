// Expect, assume, replicated composites and debug information disappear.
// @compile --target-env vulkan1.3 -gVS
// @reference --target-env vulkan1.3 -DPLAIN
// @lower_names expect-assume,replicated-composites,non-semantic
// @lower none features
#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef PLAIN
#define expectEXT(value, expected) (value)
#define assumeEXT(condition)
#else
#extension GL_EXT_expect_assume : require
#pragma use_replicated_composites
#endif
#include "common.glsl"

void main() {
  const uint value = next();
  assumeEXT(lane < 64);
  if (expectEXT(value > 5, true)) put(uvec4(value));
  put(expectEXT(value, 3u));
}
