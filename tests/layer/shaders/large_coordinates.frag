// Each pixel holds all the bits of two doubles.
#version 450

layout(constant_id = 0) const double bias = 0;

layout(location = 0) flat in double weight;
layout(location = 1) flat in dvec2 corner;
layout(location = 2) flat in dvec3 tint;
layout(location = 4) flat in dvec4 plane;

layout(binding = 0) uniform Scene {
  dmat2 to_clip;
  dvec3 light;
  double ambient;
};
layout(push_constant) uniform View {
  dvec2 centre;
  double gain;
};

layout(location = 0) out uvec4 colour;

void main() {
  precise dvec2 position = dvec2(gl_FragCoord.xy) + (corner - centre);
  precise double height = (plane.x * position.x + plane.y * position.y + plane.z) / plane.w + bias;
  precise double shade = (tint.x * position.x + tint.y * position.y + tint.z) * gain + ambient * weight;
  colour = uvec4(unpackDouble2x32(height), unpackDouble2x32(shade));
}
