// An acceleration structure is made from a 64-bit address.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing : require
#include "common.glsl"
void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, accelerationStructureEXT(next64() + 256), 0, uint(uint8_t(next())),
                        vec3(next_double()), 0, vec3(next_half()), 1);
  while (rayQueryProceedEXT(query)) {}
  put(double(rayQueryGetIntersectionTEXT(query, true)));
}
