// Split accesses under the Vulkan memory model: volatile, coherent and non-private.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#include "common.glsl"
layout(binding = 3, std430) buffer Block {
  workgroupcoherent dvec3 points[64]; volatile uint64_t longs[64]; queuefamilycoherent u8vec3 bytes[64];
  nonprivate float16_t halves[64];
};
shared i16vec3 shorts[64];

void main() {
  points[lane] = dvec3(next_double(), 1, 2);
  longs[lane] += next64();
  bytes[lane] = u8vec3(next2(), 3);
  halves[lane] = next_half();
  shorts[lane] = i16vec3(next2(), -1);
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
                 gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);
  uint other = next() % 64;
  put(points[other]); put(longs[other]); put(bytes[other]); put(halves[other]); put(shorts[other]);
}
