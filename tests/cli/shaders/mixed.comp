#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data {
  double real;
  int64_t whole;
  float16_t small;
};

void main() {
  real /= real + 1.0;
  whole += 1;
  small = small * small + small;
}
