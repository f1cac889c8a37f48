// Additions with unused results through a buffer device address.
// @lower_names int64-atomics
// @lower features none
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_buffer_reference : require
#include "common.glsl"

layout(buffer_reference, buffer_reference_align = 8) buffer Sums { uint64_t sums[]; };
layout(binding = 6) uniform Addresses { Sums unused; Sums target; };

void main() { atomicAdd(target.sums[next() % 4], next64()); }
