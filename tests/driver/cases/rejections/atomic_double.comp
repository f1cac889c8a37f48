// @rejected OpAtomicFAddEXT main
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
shared double total;

void main() { atomicAdd(total, 1.0lf); }
