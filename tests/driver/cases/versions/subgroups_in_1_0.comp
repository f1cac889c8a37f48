// Subgroup operations have no form in SPIR-V 1.0.
// @lower_names spirv-1.1
// @rejected 1.3
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) buffer Data { uint total; };

void main() { total = subgroupAdd(total); }
