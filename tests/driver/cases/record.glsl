// A record with every lowered type, most of them straight after a member of another size.
struct Inner { uint8_t tag; i64vec2 pair; float16_t weight; };
struct Record {
  uint8_t a; i16vec3 b; int8_t c; dvec3 d; float after_d; u64vec3 e; uint16_t after_e;
  f16vec3 f; u8vec3 g; int8_t after_g; Inner inner[2]; int16_t shorts[3]; dmat2x3 m; f16mat3x2 n;
  u8vec2 pairs[3]; double h; i64vec4 i;
};

// These are macros, so that they reach into the block itself.
#define PUT_RECORD(r) \
  put(r.a); put(r.b); put(r.c); put(r.d); put(r.after_d); put(r.e); put(r.after_e); put(r.f); \
  put(r.g); put(r.after_g); put(r.inner[0].tag); put(r.inner[1].pair); put(r.inner[1].weight); \
  put(r.shorts[2]); put(r.m); put(r.n); put(r.pairs[1]); put(r.h); put(r.i)

#define PUT_PARTS(r) \
  put(r.b[next() % 3]); put(r.d[next() % 3]); put(r.e[next() % 3]); put(r.f[next() % 3]); \
  put(r.g[next() % 3]); put(r.inner[next() % 2].pair[lane % 2]); put(r.shorts[next() % 3]); \
  put(r.m[next() % 2]); put(r.m[next() % 2][lane % 3]); put(r.n[next() % 3][lane % 2]); \
  put(r.pairs[next() % 3][lane % 2]); put(r.i[next() % 4]); put(r.e.zx)

#define SET_PARTS(r) \
  r.a = uint8_t(next()); r.b[lane % 3] = int16_t(next()); r.d[lane % 3] = next_double(); \
  r.e[lane % 3] = next64(); r.f[lane % 3] = next_half(); r.g.zx = u8vec2(next2()); \
  r.inner[lane % 2].pair.y = int64_t(next64()); r.inner[lane / 2 % 2].weight = next_half(); \
  r.shorts[lane % 3] = int16_t(next()); r.m[lane % 2][lane % 3] = next_double(); \
  r.n[lane % 3] = f16vec2(next_half(), 2); r.pairs[lane % 3][lane % 2] = uint8_t(next()); \
  r.i[lane % 4] += int64_t(next64())
