// mix with per-lane, scalar, constant and boolean weights, inside and outside [0, 1]. Operands are
// small odd integers and weights are sixteenths, so every way to expand it is exact.
// @lower flrp,pack,vec3
#version 460
layout(local_size_x = 64) in;
layout(binding = 0, std430) readonly buffer In { ivec4 src[4096]; };
layout(binding = 1, std430) writeonly buffer Out { vec4 dst[1024][4]; };

void main() {
  for (uint i = gl_LocalInvocationIndex; i < 1024; i += 64) {
    ivec4 r = src[i];
    vec4 x = vec4(r >> 20 | 1), y = vec4(r << 12 >> 20 | 1), t = vec4((r & 31) - 8) * 0.0625;
    precise vec3 strict = mix(x.xyz, y.zyx, t.wxy);
    dst[i][0] = mix(x, y, t);
    dst[i][1] = vec4(strict, mix(x.w, y.w, t.x));
    dst[i][2] = vec4(mix(x.xy, y.zw, t.z), mix(vec2(1.0, -1.0), y.xy, t.yw));
    dst[i][3] = mix(mix(x, y, vec4(0.0, 1.0, 0.5, -2.0)), mix(y, vec4(3.0), t), lessThan(t.yzwx, vec4(0.25)));
  }
}
