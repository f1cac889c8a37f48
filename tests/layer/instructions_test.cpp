// The extensions that add instructions. The layer does not enable them on the driver.
#include <gmock/gmock.h>

#include <bit>

#include "compute_fixture.hpp"
#include "layer/newer_vulkan.hpp"
#include "support/graphics.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

namespace newer = layer::newer;
using testing::ElementsAre;

TEST(Instructions, ComputeExtensionsAreProvided) {
  // The oldest supported validation layer rejects the names of two of the extensions.
  const TestInstance instance(
      {.enable_validation = false, .force = "dot-product,shared-zero-init"});
  const std::vector<const char*> extensions = {"VK_EXT_shader_atomic_float",
                                               "VK_KHR_shader_expect_assume",
                                               "VK_EXT_shader_replicated_composites"};
  EXPECT_THAT(instance.get_device_extensions(), testing::IsSupersetOf(extensions));
  SingleFeature expect_assume(newer::kExpectAssumeFeatures);
  SingleFeature replicated(newer::kReplicatedCompositesFeatures);
  replicated.header.pNext = &expect_assume.header;
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
      .pNext = &replicated,
      .sparseImageFloat32AtomicAdd = VK_TRUE};
  const CoreFeatures features(instance, &atomics);
  EXPECT_TRUE(expect_assume.is_enabled && replicated.is_enabled);
  EXPECT_TRUE(atomics.shaderBufferFloat32AtomicAdd && atomics.shaderSharedFloat32AtomicAdd);
  EXPECT_FALSE(atomics.sparseImageFloat32AtomicAdd);

  TestDevice device(instance, {features.chain(), extensions});
  EXPECT_THAT(ComputeFixture(device).run_shader(get_shader("instructions.comp")),
              ElementsAre(std::bit_cast<uint64_t>(std::array{8.0F, 32.0F}), 0x3'0000'0003, 30, 0));
}

TEST(Instructions, DemoteAndTerminateAreProvided) {
  const TestInstance instance({.force = "demote,terminate"});
  const TestDevice device(instance);
  const std::string source = read_file(SPVLOWER_LAYER_SHADERS "/discard.glsl");
  const Words vertex = compile_glsl(source, "vert", {"-DVERTEX"});
  const Words fragment = compile_glsl(source, "frag");
  const Buffer output(device, 4 * sizeof(uint32_t));
  draw_points(device,
              {{VK_SHADER_STAGE_VERTEX_BIT, vertex}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}},
              {.bindings = {{{&output}}}}, 4);
  EXPECT_THAT(reinterpret<uint32_t>(output.bytes()), ElementsAre(7, 0, 0, 7));
}

TEST(Instructions, SkippedExtensionIsNotReported) {
  EXPECT_FALSE(
      TestInstance({.skip = "float-atomics"}).has_device_extension("VK_EXT_shader_atomic_float"));
}

}  // namespace
}  // namespace spvlower::test
