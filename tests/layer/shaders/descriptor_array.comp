#version 450
#extension GL_EXT_shader_8bit_storage : require

layout(binding = 0) buffer Output { uvec2 results[4]; };
layout(binding = 3) buffer Input { uint8_t bytes[]; } inputs[2];

void main() {
  for (int index = 0; index < 2; ++index) results[index].x = inputs[index].bytes.length();
  results[2].x = inputs[0].bytes.length();
  results[3].x = inputs[1].bytes.length();
}
