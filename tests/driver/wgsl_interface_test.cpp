// The bindings and stage variables that WGSL output has in place of SPIR-V's.
#include <gmock/gmock.h>

#include <memory>

#include "spvlower/spvlower.h"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// The WGSL text, or the error message.
std::string translate_stage(std::string_view stage, const std::string& source) {
  const Words module = compile_glsl("#version 460\n" + source, stage);
  const std::unique_ptr<spvlower_device, decltype(&spvlower_device_free)> device(
      spvlower_device_create_builtin("webgpu", nullptr, 0), spvlower_device_free);
  spvlower_options options = SPVLOWER_OPTIONS_INIT;
  options.device = device.get();
  options.flags = SPVLOWER_FLAG_VERIFY_PASSES;
  const std::unique_ptr<const spvlower_result, decltype(&spvlower_result_free)> result(
      spvlower_lower(module.data(), 4 * module.size(), &options), spvlower_result_free);
  return result->status == SPVLOWER_OK ? result->wgsl : result->message;
}

TEST(WgslInterface, SamplersAndArrayElementsGetTheirOwnBindings) {
  const std::string wgsl = translate_stage("frag", R"(
    layout(binding = 0) uniform sampler2D layers[3];
    layout(binding = 1) uniform sampler2DShadow shadow;
    layout(binding = 2) uniform texture2D plain;
    layout(binding = 2) uniform sampler separate;
    layout(location = 0) in vec3 point;
    layout(location = 0) out vec4 color;
    vec4 sample_layer(sampler2D layer) { return texture(layer, point.xy); }
    void main() {
      color = sample_layer(layers[0]) + sample_layer(layers[2]) * texture(shadow, point) +
              texture(sampler2D(plain, separate), point.yz);
    })");
  for (const char* expected :
       {"@binding(0) var layers_0: texture_2d<f32>", "@binding(500) var layers_0_sampler: sampler;",
        "@binding(40) var layers_2: texture_2d<f32>",
        "@binding(540) var layers_2_sampler: sampler;", "@binding(1) var shadow: texture_depth_2d",
        "@binding(501) var shadow_sampler: sampler_comparison",
        "@binding(502) var separate: sampler", "textureSample(layers_2, layers_2_sampler,",
        "textureSample(plain, separate,"}) {
    EXPECT_THAT(wgsl, HasSubstr(expected));
  }
}

TEST(WgslInterface, HandlesThatWebGpuCannotBindAreRejected) {
  const std::string declarations = R"(
    layout(binding = 0) uniform sampler2D layers[2];
    layout(location = 0) out vec4 color;
    layout(push_constant) uniform Arguments { int index; };)";
  EXPECT_THAT(translate_stage("frag", declarations + R"(
    void main() { color = texture(layers[index], vec2(0)); })"),
              HasSubstr("at run time"));
  EXPECT_THAT(translate_stage("frag", declarations + R"(
    layout(binding = 20) uniform Tint { vec4 tint; };
    void main() { color = texture(layers[1], vec2(0)) * tint; })"),
              HasSubstr("binding 20 of set 0"));
}

TEST(WgslInterface, AggregatesAreSplitAndSharedLocationsMerged) {
  EXPECT_THAT(
      translate_stage("vert", R"(
    layout(location = 3) in mat2 basis;
    layout(location = 0) out vec2 uv;
    layout(location = 0, component = 3) out float depth;
    layout(location = 1) out Block { flat int id; noperspective vec3 normal; } block;
    void main() {
      gl_Position = vec4(basis[0], basis[1]);
      gl_PointSize = 1;
      uv = basis[0];
      depth = 7;
      block.id = 1;
      block.normal = vec3(2);
    })"),
      AllOf(HasSubstr("@location(3) basis_0: vec2f"), HasSubstr("@location(4) basis_1: vec2f"),
            HasSubstr("@location(0) uv: vec4f"), ContainsRegex("uv\\.w = 7"),
            HasSubstr("@location(1) @interpolate(flat) block_id: i32"),
            HasSubstr("@location(2) @interpolate(linear) block_normal: vec3f"),
            Not(HasSubstr("PointSize")), Not(HasSubstr("ClipDistance"))));
  EXPECT_THAT(translate_stage("vert", "void main() { gl_PointSize = 2; }"), HasSubstr("PointSize"));
}

}  // namespace
}  // namespace spvlower::test
