// Ray payloads, hit attributes and a shader record with wide and narrow members.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference : require
struct Payload { dvec3 light; uint64_t seed; f16vec3 tint; };
layout(location = 0) rayPayloadInEXT Payload incoming;
layout(location = 1) rayPayloadEXT Payload outgoing;
hitAttributeEXT vec2 barycentrics;
layout(buffer_reference, std430) buffer Indices { uint16_t at[]; };
layout(shaderRecordEXT, std430) buffer Record { uint64_t scene; uint64_t indices; dvec3 glow; float gain; };

void main() {
  outgoing = incoming;
  outgoing.seed += Indices(indices).at[gl_PrimitiveID];
  traceRayEXT(accelerationStructureEXT(scene), 0, 255, 0, 0, 0, vec3(barycentrics, 0), 0, vec3(1), 1, 1);
  incoming.light = outgoing.light + glow * gain;
}
