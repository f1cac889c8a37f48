// Values of every type go from a vertex shader to a fragment shader, sharing Locations.
// Neither driver has 16-bit inputs and outputs, so the reference passes those in 32 bits.
// @stages vert frag
// @reference -DWIDE
// @lower features storage16 storage16,int64 storage16,float64,float16
#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef STAGE_vert
#define lane gl_VertexIndex
#define DIRECTION out
#define FLAT
#else
#define lane uint(gl_FragCoord.x)
#define DIRECTION in
#define FLAT flat
#endif
#include "common.glsl"

#ifdef WIDE
#define Tag uint
#define Halves vec3
#define Shorts ivec2
#else
#define Tag uint16_t
#define Halves f16vec3
#define Shorts i16vec2
#endif

struct Pair { dvec3 point; Tag tag; };
layout(location = 0) FLAT DIRECTION u64vec3 ids;
layout(location = 1, component = 2) FLAT DIRECTION uint64_t after_ids;
layout(location = 2) FLAT DIRECTION dvec4 points[2];
layout(location = 6) FLAT DIRECTION dmat2x3 matrix;
layout(location = 10) FLAT DIRECTION Halves halves;
layout(location = 11, component = 1) FLAT DIRECTION Shorts shorts;
layout(location = 12) DIRECTION Block { FLAT Pair pair; FLAT int64_t longs[2]; } block;

#ifdef STAGE_vert
void main() {
  gl_Position = vec4((lane + 0.5) / 32 - 1, 0, 0, 1);
  gl_PointSize = 1;
  ids = u64vec3(next64(), next64(), next64());
  after_ids = ids.x + 1;
  for (int k = 0; k < 2; ++k) points[k] = dvec4(next_double(), 1, 2, next_double());
  points[lane % 2][lane % 4] = 7;
  matrix = dmat2x3(points[0].xyz, points[1].wzy);
  halves = f16vec3(next_half(), 1, next_half());
  shorts = i16vec2(next2()) * 3s;
  block.pair = Pair(points[1].wxy, uint16_t(next()) + 50000us);
  block.longs = int64_t[2](int64_t(next64()), -1l);
}
#else
void main() {
  put(ids); put(after_ids); put(points[0]); put(points[lane % 2][lane % 4]); put(matrix);
  put(matrix[lane % 2][lane % 3]); put(f16vec3(halves)); put(i16vec2(shorts) >> 1); put(block.pair.point);
  put(block.pair.tag / 3us); put(block.longs[lane % 2]);
}
#endif
