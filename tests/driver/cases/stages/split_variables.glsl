// Variables that are split, with dynamic indices at each level; an output that is wider than its
// input; and a block member that matches a plain variable.
// @stages vert frag
#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef STAGE_vert
#define lane gl_VertexIndex
#else
#define lane uint(gl_FragCoord.x)
#endif
#include "common.glsl"

struct Sample { uint weight; u64vec3 value; };

#ifdef STAGE_vert
layout(location = 0) out Sample samples[2];
layout(location = 6) out dvec4 to_two;
layout(location = 8) out dvec4 to_three;
layout(location = 10) out Block { u64vec4 member; } block;
layout(location = 12) out i64vec2 pair;

void main() {
  gl_Position = vec4((lane + 0.5) / 32 - 1, 0, 0, 1);
  gl_PointSize = 1;
  for (int k = 0; k < 2; ++k) samples[k] = Sample(next(), u64vec3(next64(), next64(), next64()));
  samples[lane % 2].value[lane % 3] += samples[lane / 2 % 2].value[lane / 4 % 3];
  to_two = dvec4(next_double(), next_double(), 1, 2);
  to_three = to_two.wzyx;
  block.member = u64vec4(next64(), 3, next64(), 4);
  block.member[lane % 4] = 5;
  pair = i64vec2(next64(), next64());
  pair[lane % 2] = -1;
}
#else
layout(location = 0) flat in Sample samples[2];
layout(location = 6) flat in dvec2 to_two;
layout(location = 8) flat in dvec3 to_three;
layout(location = 10) flat in u64vec4 member;
layout(location = 12) flat in i64vec2 pair;

void main() {
  const Sample all_samples[2] = samples;
  put(all_samples[0].value); put(all_samples[1].value);
  put(samples[lane / 3 % 2].weight); put(samples[lane / 5 % 2].value[lane % 3]);
  put(to_two); put(to_three); put(member); put(member[lane / 2 % 4]); put(pair); put(pair[lane / 2 % 2]);
}
#endif
