#version 460
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in Varyings { vec2 uv; flat int shade; } varyings;
layout(location = 2) in float weights[2];
layout(location = 0) out vec4 color;

vec4 sample_shifted(sampler2D source, vec2 uv) {
  if (uv.x < 0.1) discard;
  return textureOffset(source, uv, ivec2(1, -1));
}

void main() {
  vec2 uv = varyings.uv;
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  switch (pixel.y / 4 % 6) {
    case 0: color = texture(picture, uv); break;
    case 1: color = sample_shifted(picture, uv); break;
    case 2: color = texelFetch(picture, pixel % textureSize(picture, 0), 0); break;
    case 3: color = textureGather(picture, uv, 1); break;
    case 4: color = textureProjLod(picture, vec3(uv, 2), 0); break;
    default: color = vec4(weights[0] * varyings.shade, weights[1], gl_FrontFacing, 1);
  }
}
