// Four views of binding 1, or only the last with WORDS_ONLY, which needs no lowering.
#version 450
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

layout(constant_id = 0) const uint bias = 0;
layout(binding = 0) buffer Output { uvec2 results[4]; };
layout(binding = 1) buffer Words { uint words[]; };
#ifndef WORDS_ONLY
layout(binding = 1) buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) buffer Shorts { uint16_t header; uint16_t shorts[]; };
struct Rgb { uint8_t red, green, blue; };
layout(binding = 1) buffer Pixels { Rgb pixels[]; };
#endif

void main() {
#ifndef WORDS_ONLY
  results[0].x = bytes.length();
  results[1].x = shorts.length();
  results[2].x = pixels.length();
#endif
  results[3].x = words.length() + bias;
}
