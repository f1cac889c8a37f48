// Whole records behind addresses that come from pairs of words, variables, selects and parameters.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "common.glsl"
#include "record.glsl"
layout(buffer_reference, buffer_reference_align = 32, std430) buffer Records { Record at[]; };
layout(binding = 6) uniform Addresses { uvec2 scratch; };
struct Cursor { uint8_t index; Records records; };

void change(Cursor cursor) { SET_PARTS(cursor.records.at[cursor.index]); }

void main() {
  Records halves[2] = {Records(scratch), Records(packUint2x32(scratch) + 32768)};
  Records mine = next() % 2 == 0 ? halves[lane % 2] : halves[1];
  change(Cursor(uint8_t(lane), mine));
  Record copy = mine.at[lane];
  PUT_RECORD(copy);
  PUT_PARTS(mine.at[lane]);
  put(uvec2(mine).x - scratch.x);
}
