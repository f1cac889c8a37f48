// Addresses computed in 64-bit integers. Before SPIR-V 1.5 they need an extension.
// @compile --target-env vulkan1.2
// @compile --target-env vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference2 : require
#include "common.glsl"
layout(buffer_reference, buffer_reference_align = 4, std430) buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 8, std430) buffer Longs { int64_t values[]; };
layout(binding = 6) uniform Addresses { uint64_t scratch; Word output_words; };

void main() {
  put(Word(scratch + 4 * uint64_t(next() % 16384)).value);
  put(Longs(scratch + 65536 + int64_t(-8 * int(lane + 1))).values[0]);
  put(Longs(scratch & ~7ul).values[next() % 8192]);
  Word last = output_words + (lane * 256 + 255);
  last.value = next();
  (last - 1).value = 7;
  put(uint64_t(last) - uint64_t(output_words));
  put(last - output_words);
  put(uint64_t(last) > uint64_t(output_words));
}
