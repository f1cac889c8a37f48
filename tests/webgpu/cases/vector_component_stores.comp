// Invocations store to different components of one vector, where WGSL may write all of it.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Hard { uint hard[]; };
layout(binding = 1) buffer Results { uvec4 results[]; };
shared uvec4 tile[16];

void main() {
  uint index = gl_LocalInvocationIndex;
  tile[index / 4][index % 4] = hard[index];
  barrier();
  uvec4 other = tile[index % 16];
  results[index / 4][index % 4] = other.x + other.y - (other.z ^ other.w);
}
