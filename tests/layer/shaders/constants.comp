#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

#ifdef FIXED
#define CONSTANT(id) const
#else
#define CONSTANT(id) layout(constant_id = id) const
#endif

CONSTANT(0) uint64_t wide = 0x100000003ul;
CONSTANT(1) double real = 2.5lf;
CONSTANT(2) uint word = 11;
CONSTANT(3) int16_t narrow = -2s;

layout(binding = 0) buffer Output { uint64_t results[4]; };

void main() {
  results[0] = (wide + gl_LocalInvocationIndex) * wide;
  results[1] = doubleBitsToUint64(real * double(gl_LocalInvocationIndex + 3));
  results[2] = word;
  results[3] = uint64_t(int64_t(narrow));
}
