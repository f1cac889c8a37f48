// The operand of ArrayStrideIdEXT must precede the type that it decorates.
// @compile --target-env vulkan1.3
// @lower none int64
// @no_run
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap) buffer Counters { uint count; } counters[];
layout(descriptor_heap, r32ui) uniform uimage2D images[];
layout(push_constant) uniform Material { uint64_t key; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  color = texture(sampler2D(textures[uint(key >> 40)], samplers[uint(key) & 7]), uv);
  imageAtomicAdd(images[2], ivec2(uv), atomicAdd(counters[1].count, 1));
}
