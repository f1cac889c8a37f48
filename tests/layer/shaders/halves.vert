#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(binding = 0) readonly buffer Input { float16_t values[]; };
#ifdef OUTPUT
layout(location = 0) out float16_t shade;
#else
layout(location = 0) out float shade;
#endif

void main() {
  gl_Position = vec4(float(values[gl_VertexIndex]));
#ifdef OUTPUT
  shade = values[0];
#else
  shade = float(values[0]);
#endif
}
