// A scalar that sits in the fourth slot after a three-lane vector survives stores to that vector,
// whether it was written earlier or by another invocation, and padding stays untouched.
// @lower flrp,pack,vec3
#version 460
layout(local_size_x = 64) in;

struct Particle { vec3 position; float mass; ivec3 cell; uint id; uvec3 before_padding; uvec3 flags; uint last; };
layout(binding = 0, std430) readonly buffer In { Particle src[1024]; };
layout(binding = 1, std430) writeonly buffer Out { Particle dst[1024]; };

void main() {
  for (uint i = gl_LocalInvocationIndex; i < 1024; i += 64) {
    ivec3 cell = src[i].cell;
    dst[i].mass = float(src[i].id >> 8);
    dst[i].position = vec3(cell >> 12) * 0.25 + vec3(0.125, 1.125, 2.125);
    dst[i ^ 33].id = src[i].id + src[i].flags.z;
    dst[i].cell = cell.zxy - ivec3(src[i].flags);
    dst[i].before_padding = src[i].flags.yzx;
    dst[i].last = src[i].last;
    dst[i].flags = any(lessThan(cell, ivec3(0))) ? ~src[i].flags : src[i].before_padding;
  }
}
