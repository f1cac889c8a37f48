// glslang emits these instructions on halves for AMD's extensions. spirv-val accepts them only at
// 32 bits, so the originals cannot be files in cases/.
#include <gmock/gmock.h>

#include "driver/harness/contract.hpp"
#include "driver/harness/execution.hpp"
#include "driver/harness/module_view.hpp"

namespace spvlower::test {
namespace {

constexpr const char* kExtensions = R"(#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
#extension GL_ARB_sparse_texture2 : require
)";

Words compile_fragment_shader(const std::string& source) {
  return compile_glsl(kExtensions + source, "frag", {"-I" SPVLOWER_CASES_DIR});
}

TEST(HalfInstructions, DerivativesAreThoseOfFloats) {
  const Words vertex_shader = compile_glsl(R"(#version 460
void main() { gl_Position = vec4((gl_VertexIndex + 0.5) / 32 - 1, 0, 0, 1); gl_PointSize = 1; })",
                                           "vert");
  const auto compile_with_type = [](const std::string& type) {
    return compile_fragment_shader("#define T " + type + R"(
#define lane uint(gl_FragCoord.x)
#include "common.glsl"
void main() {
  f16vec2 position = f16vec2(gl_FragCoord.xy);
  T value = T(position * f16vec2(3, -5) + position.yx * 7.0hf);
  T results[] = {dFdx(value), dFdyFine(value), fwidthCoarse(value)};
  for (int index = 0; index < 3; ++index) put(f16vec2(results[index]));
})");
  };
  expect_same_results(execute(Driver::kSwiftShader,
                              {vertex_shader, lower_and_check(compile_with_type("f16vec2"), {})}),
                      execute(Driver::kLavapipe, {vertex_shader, compile_with_type("vec2")}));
}

TEST(HalfInstructions, InterpolationNeedsAWidenedInput) {
  const Words module = compile_fragment_shader(R"(
layout(location = 0) in f16vec2 coordinate;
layout(location = 0) out vec2 color;
void main() { color = interpolateAtOffset(coordinate, interpolateAtCentroid(coordinate)); })");
  EXPECT_EQ(ModuleView(lower_and_check(module, {})).features(), 0);
  const Outcome outcome = try_lower(module, {parse_set("float16")});
  EXPECT_EQ(outcome.status, SPVLOWER_CANNOT_LOWER);
  EXPECT_THAT(outcome.message, testing::HasSubstr("lower storage16 too"));
}

TEST(HalfInstructions, ImageOperandsBecomeFloats) {
  const ModuleView module(lower_and_check(compile_fragment_shader(R"(
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 color;
void main() {
  f16vec2 coordinate = f16vec2(gl_FragCoord.xy);
  color = texture(picture, coordinate, coordinate.x) + textureGrad(picture, coordinate, coordinate, coordinate);
})"),
                                          {}));
  EXPECT_EQ(module.all(spv::OpImageSampleImplicitLod).size(), 1);
  EXPECT_EQ(module.all(spv::OpImageSampleExplicitLod).size(), 1);
}

TEST(HalfInstructions, HalfImagesBecomeFloatImages) {
  const ModuleView module(lower_and_check(compile_fragment_shader(R"(
layout(binding = 0) uniform f16sampler2D picture;
layout(binding = 1, rgba16f) uniform f16image2D storage;
layout(location = 0) out vec4 color;
void main() {
  f16vec4 texel;
  color.x = sparseTextureARB(picture, gl_FragCoord.xy, texel);
  imageStore(storage, ivec2(0), texel + texelFetch(picture, ivec2(1), 0) + imageLoad(storage, ivec2(2)));
})"),
                                          {}));
  EXPECT_THAT(module.all(spv::OpTypeImage), testing::SizeIs(2));
  for (const Instruction& image : module.all(spv::OpTypeImage))
    EXPECT_EQ(module.bit_width(image.operands[0]), 32);
}

}  // namespace
}  // namespace spvlower::test
