// Invocations exchange values through a buffer, an address and shared memory.
// @lower none features
// @lower_names memory-model
#version 460
#pragma use_vulkan_memory_model
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "common.glsl"
layout(binding = 4, std430) queuefamilycoherent buffer Mailbox { uint total; uint16_t slots[64]; } boxes[2];
layout(buffer_reference, std430) buffer Remote { workgroupcoherent uint words[64]; };
layout(binding = 6) uniform Addresses { uvec2 scratch; };
shared uint staged[64];

void main() {
  boxes[0].slots[lane] = uint16_t(next());
  Remote(scratch).words[lane] = next();
  staged[lane] = next();
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
                 gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);
  put(boxes[0].slots[63 - lane]); put(Remote(scratch).words[lane ^ 5]); put(staged[lane ^ 9]);
  atomicAdd(boxes[1].total, next(), gl_ScopeQueueFamily, gl_StorageSemanticsBuffer,
            gl_SemanticsRelease | gl_SemanticsMakeAvailable | gl_SemanticsVolatile);
}
