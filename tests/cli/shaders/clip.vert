#version 460
layout(location = 0) in vec4 position;
void main() {
  gl_Position = position;
  gl_ClipDistance[0] = float(double(position.x) * 0.1lf);
}
