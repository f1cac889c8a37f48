// Arrays of lowered types, and the workgroup, have sizes that the pipeline gives.
// @compile --target-env vulkan1.2
// @compile --target-env vulkan1.3
// @specialize 0 4 64
// @specialize 1 4 7
#version 460
#extension GL_GOOGLE_include_directive : require
layout(local_size_x_id = 0) in;
#define lane gl_LocalInvocationIndex
#include "common.glsl"
layout(constant_id = 1) const uint kCount = 2;
shared uint8_t bytes[gl_WorkGroupSize.x * kCount];
shared dvec3 points[gl_WorkGroupSize.x];
layout(binding = 3, std430) readonly buffer Source { uint8_t tag; float16_t halves[kCount]; };

void main() {
  i16vec3 local[kCount + 1];
  for (uint k = 0; k < kCount; ++k) {
    bytes[k * 64 + lane] = uint8_t(next());
    local[k] = i16vec3(next2(), k);
  }
  points[lane] = dvec3(next_double(), 1, lane);
  barrier();
  put(bytes[next() % bytes.length()]); put(points[63 - lane]); put(local[next() % kCount]);
  put(halves[next() % kCount]);
}
