// The coordinates are so large that 32-bit floats cannot distinguish the vertices.
#version 450

#ifdef WORDS
// lavapipe has doubles, but not their vertex formats.
layout(location = 0) in uvec4 words[5];
#define DOUBLES(i) dvec2(packDouble2x32(words[i].xy), packDouble2x32(words[i].zw))
#define position DOUBLES(0)
#define tint dvec3(DOUBLES(1), DOUBLES(2).x)
#define weight DOUBLES(2).y
#define plane dvec4(DOUBLES(3), DOUBLES(4))
#else
layout(location = 0) in dvec2 position;
layout(location = 1) in dvec3 tint;
layout(location = 3) in double weight;
layout(location = 4) in dvec4 plane;
#endif

layout(binding = 0) uniform Scene {
  dmat2 to_clip;
  dvec3 light;
  double ambient;
};
layout(push_constant) uniform View {
  dvec2 centre;
  double gain;
};

layout(location = 0) flat out double out_weight;
layout(location = 1) flat out dvec2 out_corner;
layout(location = 2) flat out dvec3 out_tint;
layout(location = 4) flat out dvec4 out_plane;

void main() {
  gl_Position = vec4(vec2(to_clip * (position - centre)), 0, 1);
  out_weight = weight / gain;
  out_corner = position;
  out_tint = tint * light;
  out_plane = plane;
}
