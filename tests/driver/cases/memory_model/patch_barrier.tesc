// Under GLSL450, a tessellation control barrier has no OutputMemory semantics or Workgroup scope.
// @lower none
// @lower_names memory-model
// @no_run
#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(vertices = 3) out;
layout(location = 0) out float weights[];
layout(location = 1) patch out float total;

void main() {
  weights[gl_InvocationID] = gl_in[gl_InvocationID].gl_Position.x;
  barrier();
  memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsOutput, gl_SemanticsAcquireRelease);
  total = weights[0] + weights[2];
}
