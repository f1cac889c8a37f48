// In buffers a vec3 may be widened only where its fourth lane is padding. Padding may then change,
// so the scratch buffer is read back member by member.
// @lower vec3-storage,vec3-uniform,vec3-push-constant vec3,vec3-storage features,vec3,vec3-storage,vec3-uniform,vec3-push-constant
// @validate --scalar-block-layout
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
struct Body { vec3 position; float mass; vec3 velocity; mat3 basis; uvec3 cells[2]; u16vec3 flags; dvec3 far; };
layout(binding = 3, std430) buffer Scratch { layout(row_major) mat3 turned[64]; Body bodies[64]; };
layout(binding = 2, std140) uniform Source { Body sources[64]; };
layout(binding = 4, scalar) buffer Packed { vec3 points[]; } tight[2];
layout(push_constant, std430) uniform Constants { vec3 padded; vec3 followed; uint after; ivec3 last; };

void main() {
  Body old = bodies[lane];
  bodies[lane].position = padded;
  bodies[lane].velocity = followed;
  bodies[lane].basis[lane % 3] = sources[lane].velocity;
  bodies[lane].cells[lane % 2][lane % 3] = after;
  bodies[lane].flags = u16vec3(last);
  turned[lane] = sources[lane].basis;
  turned[lane][lane % 3] = old.position;
  if (lane % 2 == 0) tight[0].points[lane] = old.velocity;
  if (lane % 4 == 0) bodies[lane] = sources[lane];
  barrier();
  Body now = bodies[lane ^ 1];
  put(now.position); put(now.mass); put(now.velocity); put(now.basis); put(now.cells[0]);
  put(now.cells[1]); put(now.flags); put(now.far); put(turned[lane ^ 1]);
}
