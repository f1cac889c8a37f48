#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <set>

#include "driver/harness/random.hpp"
#include "support/shader_tools.hpp"
#include "webgpu/dawn.hpp"
#include "webgpu/vulkan_draw.hpp"

namespace spvlower::test {
namespace {

Words compile_shader(const std::string& name) {
  return compile_file(SPVLOWER_SUITE_DIR "/shaders/" + name);
}

TEST(Graphics, TexturedDrawMatchesLavapipe) {
  const Words vertex = compile_shader("textured.vert");
  const Words fragment = compile_shader("textured.frag");
  Random random(test_seed());
  Words texels(16);
  for (uint32_t& texel : texels) texel = static_cast<uint32_t>(random.bits());
  Words push_constants = reinterpret<uint32_t>(std::array{0.96F, 0.28F, -0.28F, 0.96F});
  push_constants.append_range(reinterpret<uint32_t>(std::array{0.75, 0.0}));

  const Words expected = draw_on_lavapipe(vertex, fragment, texels, push_constants);
  ASSERT_GT(std::set(expected.begin(), expected.end()).size(), texels.size());
  const Contents results = run_on_dawn(
      {translate_to_wgsl(vertex), translate_to_wgsl(fragment)},
      {{"0", reinterpret<std::byte>(texels)}, {"499", reinterpret<std::byte>(push_constants)}});
  EXPECT_EQ(reinterpret<uint32_t>(results.at("target")), expected);
}

TEST(Graphics, EveryKindOfTextureFitsItsDescribedLayout) {
  const Translation vertex = translate_to_wgsl(
      compile_glsl("#version 460\nvoid main() { gl_Position = vec4(1); }", "vert"));
  const Translation fragment = translate_to_wgsl(compile_shader("texture_kinds.frag"));
  EXPECT_NO_THROW(run_on_dawn({vertex, fragment}));
  EXPECT_THAT(
      fragment.pipeline_description,
      testing::HasSubstr(R"({"binding":500,"visibility":2,"sampler":{"type":"comparison"}})"));
}

}  // namespace
}  // namespace spvlower::test
