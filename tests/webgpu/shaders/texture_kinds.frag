#version 460
layout(binding = 0) uniform sampler2DShadow shadow;
layout(binding = 1) uniform samplerCubeArray cubes;
layout(binding = 2) uniform texture2DArray layers;
layout(binding = 3) uniform sampler filtering;
layout(binding = 4) uniform usampler3D volume;
layout(binding = 5) uniform sampler2DMS multisampled;
layout(binding = 6, rgba8) writeonly uniform image2D written;
layout(binding = 7, r32i) uniform iimage2DArray counters;
layout(binding = 8) uniform sampler1D ramp;
layout(binding = 9) uniform isampler2D labels;
layout(location = 0) out vec4 color;

void main() {
  vec4 position = gl_FragCoord;
  ivec3 pixel = ivec3(position);
  color = textureGather(shadow, position.xy, position.z) + textureProj(shadow, position);
  if (position.x > 3) color += texture(cubes, position, 1.0) + textureLod(shadow, position.xyz, 0);
  color += textureGrad(sampler2DArray(layers, filtering), position.xyz, dFdx(color.xy), color.zw);
  color += vec4(texelFetch(volume, pixel, 1)) + texelFetch(multisampled, pixel.xy, gl_SampleID);
  color.xyz += textureSize(cubes, 0) + textureQueryLevels(volume) + textureSamples(multisampled);
  color += textureGatherOffset(labels, position.xy, ivec2(-8, 7), 2);
  imageStore(written, pixel.xy, color + texture(ramp, position.x));
  imageStore(counters, pixel, imageLoad(counters, pixel) + imageSize(counters).z);
  gl_SampleMask[0] = gl_SampleMaskIn[0] & 3;
}
