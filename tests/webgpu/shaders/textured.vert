#version 460
layout(push_constant) uniform Push { mat2 rotation; double scale; };
layout(location = 0) out Varyings { vec2 uv; flat int shade; } varyings;
layout(location = 2) out float weights[2];

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  gl_Position = vec4(rotation * (corner * 2 - 1) * float(scale), 0, 1);
  varyings.uv = corner;
  varyings.shade = 3;
  weights[0] = 0.25;
  weights[1] = corner.x;
}
