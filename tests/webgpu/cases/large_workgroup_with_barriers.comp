// 600 invocations whose values and variables live across barriers, where WebGPU allows 256.
// @optimize --merge-return
#version 460
layout(local_size_x = 600) in;
layout(binding = 0) readonly buffer Hard { uint hard[]; };
layout(binding = 1) buffer Results { uvec2 results[]; };
shared uint values[600];
uint count = 7;

uint rotate(uint value, uint distance) {
  values[gl_LocalInvocationIndex] = value;
  barrier();
  count += value;
  uint result = values[(gl_LocalInvocationIndex + distance) % 600];
  barrier();
  return result;
}

void main() {
  uint history[3] = {hard[gl_LocalInvocationIndex], 1, 2};
  history[1] = history[0] * 3 + rotate(history[0], 299);
  if (history[1] % 2 == 0) ++count;
  history[2] = rotate(history[1], 1);
  if (gl_LocalInvocationIndex % 9 == 0) return;
  results[gl_LocalInvocationIndex] = uvec2(history[count % 3], count);
}
