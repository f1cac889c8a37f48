// The geometric and blending functions on doubles, with operands that make them exact.
// SwiftShader takes minutes to compile so many lowered doubles.
// @needs_lavapipe
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
dvec3 small3() { return dvec3(next_small(), next_small(), next_small()); }

void main() {
  dvec3 a = small3(), b = small3();
  dvec3 axis = dvec3(0, 0, 1);
  put(dot(a, b)); put(cross(a, b) + 0.5); put(reflect(a, b) + 0.5); put(faceforward(a, b, small3()));
  put(length(dvec3(2, 3, 6) * a.x)); put(length(a.y)); put(distance(a.xy, a.xy + dvec2(5, 12) * b.z));
  put(normalize(dvec4(1, -1, 1, 1) * ldexp(1.0lf, next_small())));
  put(refract(dvec3(a.xy, -1), axis, 0.5lf) + 0.25); put(refract(dvec3(a.xy, -0.5), axis, 4.0lf) + 0.25);
  put(inversesqrt(ldexp(1.0lf, 2 * next_small())));
  put(mix(a, b, small3() / 16) + 100); put(mix(a, b, lessThan(a, b))); put(step(a, b));
  put(smoothstep(dvec3(-8), dvec3(8), a)); put(mod(a * 3.25, 4.0lf)); put(mod(a, -0.75lf * 4 - 1));
  double x = next_double() * 100;
  put(dvec4(floor(x), ceil(x), trunc(x), roundEven(x)) + 0.5); put(fract(abs(x)));
  put(sign(x)); put(clamp(dvec2(x, -x), -1.5lf, 20.0lf)); put(min(a, b)); put(max(a, x));
  put(fma(a, b, dvec3(0.5)));
}
