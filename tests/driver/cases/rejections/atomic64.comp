// A 64-bit atomic is named with its function and line.
// @compile -g
// @rejected OpAtomicIAdd count_visit 11
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
layout(binding = 1) buffer Block { uint64_t visits; };

void count_visit() {
  visits = atomicAdd(visits, 1ul);
}

void main() { count_visit(); }
