#version 460
#extension GL_EXT_expect_assume : require
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_shader_atomic_float : require
#pragma use_replicated_composites
layout(local_size_x = 16) in;

layout(binding = 0) buffer Output { float buffer_sum, shared_total; uvec2 results[3]; };
shared float shared_sum = {};

void main() {
  uint index = gl_LocalInvocationIndex;
  atomicAdd(buffer_sum, 0.5);
  atomicAdd(shared_sum, 2.0);
  barrier();
  if (expectEXT(index == 3, false)) {
    shared_total = shared_sum;
    results[0] = uvec2(index);
    results[1].x = dotPacked4x8EXT(0x01020304u * index, 0x01010101u);
  }
}
