#version 450
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) buffer Data { vec3 points[]; };

void main() { points[0] = points[1]; }
