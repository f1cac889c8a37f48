// 64-bit atomics stay where Int64 does, while their block's other members are lowered.
// @lower float64,int16,int8,float16,storage16,storage8 iadd64,minmax64,logic64,phi64
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "common.glsl"
layout(binding = 4, std430) buffer Block { uint8_t tags[64]; uint64_t total; dvec3 point; int64_t most; } blocks[2];

void main() {
  atomicAdd(blocks[0].total, next64() + blocks[0].tags[lane]);
  atomicMax(blocks[0].most, int64_t(next64()));
  put(blocks[0].point);
}
