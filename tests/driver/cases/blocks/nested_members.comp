// Narrow and wide members lie beside unchanged ones at every depth, and are indexed dynamically.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

struct Light { vec3 position; float16_t radius; u8vec2 flags; dvec3 direction; f16mat2x3 cone; };
struct Scene { mat3 view; Light lights[3]; uint count; uint16_t ids[3]; dvec3 corners[2]; };
struct Odd { uint8_t tag; uint16_t values[2]; };
layout(binding = 2, std140) uniform Constants { Scene scene; layout(row_major) dmat3x2 rows; } constants;
layout(binding = 3, std430) buffer Source { uint8_t head; Odd odds[5]; Scene scenes[]; } source;
layout(binding = 4, std430) buffer Target { uint total; Light lights[64]; Odd odds[64]; } targets[2];

void put(Light light) {
  put(light.position); put(light.radius); put(light.flags); put(light.direction); put(light.cone);
}

void main() {
  put(constants.scene.view[lane % 3]);
  put(constants.scene.lights[lane % 3]);
  put(constants.scene.lights[lane % 3].direction[lane / 3 % 3]);
  put(constants.scene.lights[1].cone[lane % 2][lane % 3]);
  put(constants.scene.ids[lane % 3]);
  put(constants.scene.corners[lane % 2][lane % 3]);
  put(constants.rows[lane % 3]);
  put(source.scenes.length());
  put(source.odds[lane % 5].values[lane % 2]);
  put(source.scenes[lane].ids[lane % 3]);
  targets[1].lights[lane] = source.scenes[lane].lights[lane % 3];
  targets[1].lights[lane].direction[lane % 3] = next_double();
  targets[1].lights[lane].cone[lane % 2][lane % 3] = next_half();
  targets[1].odds[lane] = source.odds[lane % 5];
  atomicAdd(targets[1].total, lane);
}
