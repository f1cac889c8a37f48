// A long expression that many functions use is computed by one helper function.
// @specialize 0 4 0xfffffff1
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(constant_id = 0) const uint kSeed = 1;
#define STEP(next, previous) const uint64_t next = (previous * 0x100000003ul + 7ul) ^ (previous >> 9);
const uint64_t k0 = uint64_t(kSeed);
STEP(k1, k0) STEP(k2, k1) STEP(k3, k2) STEP(k4, k3) STEP(k5, k4) STEP(k6, k5) STEP(k7, k6) STEP(k8, k7)
const uint16_t kShort = uint16_t(k8);
#define DEFINE(name, value) void name() { put(value); }
DEFINE(a, k8) DEFINE(b, k8 + lane) DEFINE(c, k7) DEFINE(d, k8) DEFINE(e, k8) DEFINE(f, k8) DEFINE(g, k8)
DEFINE(h, k8) DEFINE(i, k7) DEFINE(j, kShort) DEFINE(k, k1) DEFINE(l, k6 - k8 * lane)

void main() { a(); b(); c(); d(); e(); f(); g(); h(); i(); j(); k(); l(); }
