// Every byte of shared memory starts as zero, whatever the workgroup size and the array lengths.
// @compile --target-env vulkan1.3
// @compile --target-env vulkan1.3 -DVULKAN_MODEL
// @lower none features
// @lower_names shared-zero-init
// @specialize 0 4 64
// @specialize 1 4 77
#version 460
#ifdef VULKAN_MODEL
#pragma use_vulkan_memory_model
#endif
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_null_initializer : require
layout(local_size_x_id = 0) in;
#define lane gl_LocalInvocationIndex
#include "common.glsl"
layout(constant_id = 1) const uint kCount = 2;
struct Bins { uint64_t total; uint counts[3][100]; };
shared uint counter = {};
shared Bins bins = {};
shared uint8_t bytes[kCount] = {};

void main() {
  put(bytes[lane]); put(bytes[kCount - 1]); put(bins.total);
  atomicAdd(counter, lane);
  atomicAdd(bins.counts[lane % 3][99 - lane / 2], next());
  barrier();
  put(counter); put(bins.counts[lane % 3][lane + 36]); put(bins.counts[2][lane]);
}
