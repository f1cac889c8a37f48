// An operand that must be a constant cannot be computed in the function.
// @compile -DUSE=textureOffset(images[0],vec2(0.5),ivec2(kStep,0))
// @compile -DUSE=textureGradOffset(images[0],vec2(0.5),vec2(1),vec2(1),ivec2(0,kStep))
// @compile -DUSE=texelFetchOffset(images[0],ivec2(1),0,ivec2(kStep))
// @compile -DUSE=texture(images[kStep],vec2(0.5))
// @compile -DUSE=subgroupBroadcast(gl_FragCoord,uint(kStep))
// @compile -DUSE=subgroupQuadBroadcast(gl_FragCoord,uint(kStep))
// @rejected --spec constant
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
layout(constant_id = 0) const int kRadius = 1;
const int kStep = int(int16_t(kRadius) * int16_t(2));
layout(binding = 0) uniform sampler2D images[4];
layout(location = 0) out vec4 color;

void main() { color = USE; }
