// Products, determinants and inverses of matrices whose every step is exact.
// SwiftShader takes minutes to compile so many lowered doubles.
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
dvec3 small3() { return dvec3(next_small(), next_small(), next_small()); }

// Zeros may come out with either sign.
#define PUT_UNSIGNED_ZEROS(m) put((m) + 0.25)

void main() {
  dmat2x3 a = dmat2x3(small3(), small3());
  dmat3 b = dmat3(small3(), small3(), small3());
  PUT_UNSIGNED_ZEROS(b * a); PUT_UNSIGNED_ZEROS(small3() * a); put(b * small3()); put(a * 1.5);
  put(transpose(a)); put(outerProduct(small3(), small3().xy)); put(matrixCompMult(a, -a));
  PUT_UNSIGNED_ZEROS(determinant(b)); PUT_UNSIGNED_ZEROS(determinant(dmat2(a)));
  dvec3 v = small3();
  dmat4 shear = dmat4(2, 0, 0, 0, v.x, 1, 0, 0, v.y, v.z, 4, 0, small3(), 1);
  dmat4 full = shear * transpose(shear);
  put(determinant(full));
  PUT_UNSIGNED_ZEROS(inverse(full)); PUT_UNSIGNED_ZEROS(inverse(dmat3(shear))); PUT_UNSIGNED_ZEROS(inverse(dmat2(full[0][0] - 2, 2, 1, 0)));
  b[lane % 3][lane / 3 % 3] = 0.5;
  put(mat3(b)); put(lane % 2 == 0 ? b : dmat3(mat3(v.x)));
}
