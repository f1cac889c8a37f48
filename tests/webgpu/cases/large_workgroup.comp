// A workgroup of 960 independent invocations, where WebGPU allows 256.
#version 460
layout(local_size_x = 12, local_size_y = 10, local_size_z = 8) in;
layout(binding = 1) buffer Results { uvec4 results[]; };
uint total = 5;

void main() {
  total += gl_LocalInvocationID.x * gl_WorkGroupSize.y;
  if (gl_LocalInvocationID.z == 3) return;
  results[gl_LocalInvocationIndex] = uvec4(gl_GlobalInvocationID, total);
}
