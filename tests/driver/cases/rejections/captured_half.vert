// Widening this output would move the bytes that follow it in the transform feedback buffer.
// @rejected feedback 16-bit
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 8) out f16vec2 captured;

void main() { captured = f16vec2(gl_VertexIndex); }
