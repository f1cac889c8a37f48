// Halves are still interpolated, and derivatives and discards survive beside emulation.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) centroid in f16vec3 normal;
layout(location = 1) noperspective in float16_t depth;
layout(location = 2) flat in double scale;
layout(location = 3) in vec2 place;
layout(location = 0) out f16vec4 colour;
layout(location = 1) out u16vec2 id;
layout(binding = 0) uniform sampler2D picture;

void main() {
  if (scale / 3 < 0) discard;
  if (depth > 1.0hf) demote;
  vec2 slope = dFdx(vec2(dvec2(place) * scale));
  colour = f16vec4(normalize(normal), depth) * f16vec4(texture(picture, slope));
  id = u16vec2(uint64_t(scale), 1);
}
