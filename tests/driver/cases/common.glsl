// What the compute shaders share. Every buffer holds 64 KiB, in set 0:
//
//   0  storage     random words, many of them at an edge
//   1  storage     results
//   2  uniform     "normal" bytes: any half, float or double read from them is a normal number
//   3  storage     normal bytes, free to overwrite
//   4  storage[2]  normal bytes, and results too
//   5  uniform[2]  normal bytes
//   6  uniform     the addresses of bindings 3 and 1
//
// The 128 bytes of push constants are normal too, as is binding 1 at the start.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require

#ifndef lane
layout(local_size_x = 64) in;
#define lane gl_LocalInvocationIndex
#endif

layout(binding = 0, std430) readonly buffer Hard { uint hard[64][256]; };
layout(binding = 1, std430) buffer Results { uint results[64][256]; };

uint reads = 0;
uint writes = 0;

uint next() { return hard[lane][reads++ & 255u]; }
uvec2 next2() {
  uint low = next();
  return uvec2(low, next());
}
uint64_t next64() { return packUint2x32(next2()); }

// Numbers of either sign and of moderate size, with every bit of the fraction random.
double next_double() { return packDouble2x32(next2() & uvec2(~0u, 0x807fffffu) ^ uvec2(0, 0x3f800000u)); }
float next_float() { return uintBitsToFloat(next() & 0x83ffffffu ^ 0x3c000000u); }
float16_t next_half() { return unpackFloat2x16(next() & 0x8fffu ^ 0x3000u).x; }

// An odd number from -15 to 15, so that sums of products are exact in any order and type.
int next_small() { return int(next()) >> 27 | 1; }

// Appends to the invocation's results, and mixes with the first ones once they are full.
// It has no branch: SwiftShader takes exponential time over the if-elses of a loop.
void put(uint x) {
  uint at = writes++ & 255u;
  results[lane][at] = results[lane][at] * 31u * uint(writes > 256u) + x;
}
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(floatBitsToUint(x)); }
void put(uvec2 x) { put(x.x); put(x.y); }
void put(uint8_t x) { put(uint(x)); }
void put(int8_t x) { put(int(x)); }
void put(uint16_t x) { put(uint(x)); }
void put(int16_t x) { put(int(x)); }
void put(float16_t x) { put(packFloat2x16(f16vec2(x, x))); }
void put(uint64_t x) { put(unpackUint2x32(x)); }
void put(int64_t x) { put(uint64_t(x)); }
void put(double x) { put(unpackDouble2x32(x)); }

#define PUT2(T) void put(T v) { put(v[0]); put(v[1]); }
#define PUT3(T) void put(T v) { put(v[0]); put(v[1]); put(v[2]); }
#define PUT4(T) void put(T v) { put(v[0]); put(v[1]); put(v[2]); put(v[3]); }
#define PUT(T) PUT2(T##2) PUT3(T##3) PUT4(T##4)
PUT3(uvec3) PUT4(uvec4) PUT(ivec) PUT(bvec) PUT(vec) PUT(u8vec) PUT(i8vec) PUT(u16vec) PUT(i16vec)
PUT(f16vec) PUT(u64vec) PUT(i64vec) PUT(dvec) PUT(mat) PUT(dmat) PUT(f16mat)
PUT2(dmat2x3) PUT3(dmat3x2) PUT2(dmat2x4) PUT4(dmat4x3) PUT2(f16mat2x3) PUT3(f16mat3x2)
