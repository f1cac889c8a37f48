// A demoted invocation counts as a helper, and no longer stores or performs atomics.
// @stages vert frag
// @compile --target-env vulkan1.3
// @lower_names demote,terminate,spirv-1.4
// @lower none features
#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef STAGE_vert
void main() {
  gl_Position = vec4((gl_VertexIndex + 0.5) / 32 - 1, 0, 0, 1);
  gl_PointSize = 1;
}
#else
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
#define lane uint(gl_FragCoord.x)
#include "common.glsl"
layout(binding = 3, std430) buffer Counters { uint counts[64]; uint8_t bytes[64]; };

void demote_if(bool condition) {
  if (condition) demote;
}

void main() {
  put(next());
  demote_if(lane % 3 == 0);
  put(helperInvocationEXT());
  put(dFdxFine(gl_FragCoord.x));
  put(atomicAdd(counts[lane], 5));
  bytes[lane] = uint8_t(lane);
  if (lane % 5 == 0) terminateInvocation;
  if (lane % 7 == 0) return;
  put(next64() * lane);
}
#endif
