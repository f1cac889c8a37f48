// A wide or narrow constant with a SpecId cannot be lowered without its value.
// @compile -DTYPE=uint64_t
// @compile -DTYPE=double
// @compile -DTYPE=int16_t
// @compile -DTYPE=uint8_t
// @compile -DTYPE=float16_t
// @rejected --spec 41
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(constant_id = 41) const TYPE kValue = TYPE(1);

void main() { put(kValue); }
