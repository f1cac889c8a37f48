// Shared scalars and vectors keep a null initializer, whatever their types become.
// @compile --target-env vulkan1.3
// @lower none features features,vec3
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_null_initializer : require
#include "common.glsl"

shared uint word = {};
shared uint64_t wide = {};
shared u64vec3 triple = {};
shared u16vec3 narrow = {};

void main() {
  put(word + next());
  put(wide + triple.z + narrow.y + next64());
}
