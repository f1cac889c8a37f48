// Narrow types that are only loaded, stored and converted, with no arithmetic capability.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 64) in;
struct Item { uint8_t a; i8vec3 b; float16_t c; u16vec2 d; f16vec4 e; int16_t f; };
layout(binding = 0, std430) readonly buffer Hard { uvec4 hard[]; };
layout(binding = 1, std430) writeonly restrict buffer Results { Item items[64][2]; vec4 floats[64]; ivec4 ints[64]; };
layout(binding = 2, std140) uniform Source { Item sources[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  floats[i] = vec4(sources[i].e) * 2;
  ints[i] = ivec4(ivec3(sources[i].b), int(sources[i].f) + int(uint(sources[i].a)));
  items[i][0].a = uint8_t(hard[i].x);
  items[i][0].b = i8vec3(ivec3(hard[i].yzw));
  items[i][0].c = float16_t(float(hard[i].x >> 22));
  items[i][0].d = u16vec2(hard[i].zw);
  items[i][1].e = sources[i].e;
  items[i][1].b = sources[i].b;
  items[i][1].f = sources[i].f;
}
