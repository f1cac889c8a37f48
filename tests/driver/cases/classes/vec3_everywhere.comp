// Three-component vectors in arrays, structs, matrices, initialisers and parameters, and copies
// between widened memory and buffers in both directions.
// @compile --target-env vulkan1.2
// @compile --target-env vulkan1.0
// @lower vec3 vec3,features
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Body { vec3 position; float mass; mat3 basis; i16vec3 cell; dvec3 far[2]; bvec3 flags; };
layout(binding = 4, std430) buffer Block { Body bodies[64]; } blocks[2];
const vec3 kAxes[3] = {vec3(1, 0, 0), vec3(0, 2, 0), vec3(0, 0, 3)};
shared Body tile[64];
Body kept;

void swap(inout vec3 a, inout vec3 b) {
  vec3 old = a;
  a = b;
  b = old;
}

mat3 turn(inout Body body) {
  swap(body.position, body.basis[lane % 3]);
  return transpose(body.basis);
}

void main() {
  tile[lane] = blocks[0].bodies[lane];
  tile[lane].position[lane % 3] = next_float();
  tile[lane].cell.zx = i16vec2(next2());
  barrier();
  Body local[2] = {tile[lane ^ 1], tile[63 - lane]};
  kept = local[next() % 2];
  kept.basis = turn(local[0]);
  kept.far[lane % 2] = kAxes[lane % 3];
  kept.flags = lessThan(kept.position, local[0].position);
  blocks[1].bodies[lane] = kept;
  put(kept.basis); put(uvec3(gl_LocalInvocationID)[lane % 3]);
}
