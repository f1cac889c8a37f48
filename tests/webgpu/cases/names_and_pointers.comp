// Names that WGSL reserves, and calls whose pointer arguments it does not allow.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

struct array { uint self; uint loop; uint vec3f[20]; };
array storage;
uint select(uint let, inout array var) {
  var.vec3f[let % 20] += var.self;
  return var.loop++;
}
void workgroupBarrier(inout array first, inout array second) {
  first.self += select(second.loop, first);
  second.vec3f[3] ^= first.self;
}

void main() {
  array fn, u32;
  for (uint index = 0; index < 20; ++index) fn.vec3f[index] = next();
  fn.self = next();
  fn.loop = next();
  storage = u32 = fn;
  workgroupBarrier(fn, u32);
  workgroupBarrier(storage, fn);
  vec4 v1 = vec4(next_small());
  v1[next() % 4] = 2;
  put(v1.wzy);
  put(outerProduct(v1.xy, v1.zw));
  put(fn.self + u32.vec3f[3] + storage.vec3f[fn.loop % 20] + storage.loop);
}
