// Vectors, matrices and library functions in half precision, with operands that make them exact.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
f16vec3 small3() { return f16vec3(next_small(), next_small(), next_small()); }

void main() {
  f16vec3 a = small3(), b = small3();
  f16mat2x3 m = f16mat2x3(a, b);
  put(dot(a, b)); put(cross(a, b) + 0.5hf); put(small3() * m); put(m * a.xy + 0.5hf); put(transpose(m));
  put(transpose(m) * m); put(m * 0.5hf); put(outerProduct(a, b.xy)); put(determinant(f16mat2(m)) + 0.5hf);
  put(mix(a, b, 0.25hf) + 20.0hf); put(step(a, b)); put(clamp(a, -2.0hf, 5.0hf)); put(sign(a)); put(mod(a, 4.0hf));
  put(faceforward(a, b, small3())); put(f16vec3(bvec3(a + b))); put(mat2(f16mat2(m)));
  f16vec3 whole;
  put(modf(a * 0.25hf, whole)); put(whole + 0.5hf);
  ivec3 exponents;
  put(frexp(a, exponents)); put(exponents); put(ldexp(a, exponents));
  // These are approximate, so only their leading bits are compared.
  put(round(exp2(abs(a) * 0.25hf) * 0.25hf)); put(round(length(f16vec2(3, 4) * a.x)));
  put(round(atan(abs(a.x), 1.0hf))); put(round(pow(abs(a.y), 2.0hf) * 0.1hf - 0.25hf) + 0.5hf);
}
