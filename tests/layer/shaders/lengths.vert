#version 450
#extension GL_EXT_shader_8bit_storage : require

layout(binding = 0) buffer Output { uvec2 results[4]; };
layout(binding = 1) readonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) readonly buffer Words { uint words[]; };

void main() {
  results[gl_VertexIndex] = uvec2(bytes.length(), words.length());
  gl_PointSize = 1;
}
