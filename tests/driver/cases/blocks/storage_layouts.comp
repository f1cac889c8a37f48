// Records are read from a storage block, written to it in part, and copied whole to another layout.
// Nothing may touch the padding.
// @compile -DLAYOUT=std430 -DOTHER=std140
// @compile -DLAYOUT=scalar -DOTHER=row_major
// @validate --scalar-block-layout
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "record.glsl"
layout(binding = 4, LAYOUT) buffer Block { int8_t first; Record records[64]; } blocks[2];
layout(binding = 3, std430, OTHER) readonly buffer Source { Record sources[64]; };

void main() {
  PUT_RECORD(blocks[0].records[lane]);
  SET_PARTS(blocks[0].records[lane]);
  PUT_PARTS(blocks[0].records[lane]);
  blocks[1].records[lane] = sources[63 - lane];
}
