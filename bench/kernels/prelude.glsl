// Prepended to each kernel. MANUAL selects a manually optimized 32-bit version, where there is one.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 1) writeonly buffer Result { uvec4 dst[]; };

#define ID gl_GlobalInvocationID.x
#define ROUNDS 64u

uvec2 add64(uvec2 a, uvec2 b) {
  uint carry, low = uaddCarry(a.x, b.x, carry);
  return uvec2(low, a.y + b.y + carry);
}

uvec2 sub64(uvec2 a, uvec2 b) {
  uint borrow, low = usubBorrow(a.x, b.x, borrow);
  return uvec2(low, a.y - b.y - borrow);
}

uvec2 mul_wide(uint a, uint b) {
  uint high, low;
  umulExtended(a, b, high, low);
  return uvec2(low, high);
}

uvec2 mul64(uvec2 a, uvec2 b) {
  uvec2 low = mul_wide(a.x, b.x);
  return uvec2(low.x, low.y + a.x * b.y + a.y * b.x);
}

// A double of magnitude [1, 2) and either sign.
#define MAKE_DOUBLE(bits) packDouble2x32(uvec2((bits).x, (bits).y & 0x800fffffu | 0x3ff00000u))
#define BITS(a, b) uvec4(unpackDouble2x32(a), unpackDouble2x32(b))
