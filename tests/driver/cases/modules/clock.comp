// The shader clock is read as a 64-bit integer. Its values differ from run to run.
// @no_run
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#include "common.glsl"
void main() {
  uint64_t start = clockARB();
  put(clockRealtimeEXT());
  put(clockARB() - start);
}
