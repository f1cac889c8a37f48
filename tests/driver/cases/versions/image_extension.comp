// SignExtend and ZeroExtend only repeat the signedness of the sampled type.
// @compile --target-env vulkan1.3
// @lower_names spirv-1.4
// @lower none
// @no_run
#version 460
layout(binding = 0, rgba8i) uniform iimage2D signed_image;
layout(binding = 1) uniform usampler2D unsigned_image;

void main() { imageStore(signed_image, ivec2(0), ivec4(texelFetch(unsigned_image, ivec2(1), 0))); }
