// Three doubles leave half of their second location to another variable, in a block too.
// @no_run
#version 460
layout(location = 0) in vec4 position;
out Block {
  layout(location = 0) dvec3 wide;
  layout(location = 1, component = 2) double beside;
} block;

void main() {
  block.wide = dvec3(position.xyz);
  block.beside = position.w;
}
