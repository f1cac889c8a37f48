// What the lowered memory model must declare. Neither software driver has caches that would show
// it.
#include <gmock/gmock.h>

#include "driver/harness/lowering.hpp"
#include "driver/harness/module_view.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

Words lower_by_name(const std::string& source, const char* names) {
  const Words lowered =
      lower(compile_glsl("#version 460\n" + source), {.lower = 0, .lower_names = names});
  EXPECT_EQ(get_validation_errors(lowered), "");
  return lowered;
}

std::vector<uint32_t> find_decorated_bindings(const ModuleView& view, spv::Decoration decoration) {
  std::vector<uint32_t> bindings;
  for (const Instruction& variable : view.all(spv::OpVariable)) {
    const auto binding = view.decoration(variable.result, spv::DecorationBinding);
    if (binding && view.decoration(variable.result, decoration)) bindings.push_back(*binding);
  }
  return bindings;
}

TEST(MemoryModel, OnlyMemoryWithNonPrivateAccessesBecomesCoherent) {
  const ModuleView view(lower_by_name(R"(
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Remote { workgroupcoherent uint word; };
layout(binding = 0) buffer Plain { Remote remote; uint plain; };
layout(binding = 1) devicecoherent buffer Visible { uint visible; };
layout(binding = 2) nonprivate buffer Ordered { uint ordered; };
layout(binding = 3, r32ui) uniform coherent uimage2D coherent_image;
layout(binding = 4, r32ui) uniform volatile uimage2D volatile_image;
layout(binding = 5, r32ui) uniform uimage2D plain_image;
void main() {
  ordered = plain + visible + remote.word + imageLoad(volatile_image, ivec2(0)).x;
  imageStore(coherent_image, ivec2(0), imageLoad(plain_image, ivec2(0)));
})",
                                      "memory-model"));
  EXPECT_EQ(view.all(spv::OpMemoryModel).at(0).operands[1], spv::MemoryModelGLSL450);
  EXPECT_THAT(find_decorated_bindings(view, spv::DecorationCoherent),
              testing::UnorderedElementsAre(1, 2, 3, 4));
  EXPECT_THAT(find_decorated_bindings(view, spv::DecorationVolatile), testing::ElementsAre(4));
  EXPECT_EQ(std::ranges::count_if(
                view.all(spv::OpTypeStruct),
                [&](const Instruction& type) {
                  return view.decoration(type.result, spv::DecorationCoherent, 0).has_value();
                }),
            1);
}

TEST(SharedZeroInit, StoresAndABarrierReplaceTheInitializer) {
  const ModuleView view(lower_by_name(R"(
#extension GL_EXT_null_initializer : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Result { uint result; };
shared uint words[100] = {};
void main() { atomicAdd(result, words[result]); })",
                                      "shared-zero-init"));
  for (const Instruction& variable : view.all(spv::OpVariable))
    EXPECT_EQ(variable.operands.size(), 1U);
  EXPECT_EQ(view.all(spv::OpStore).size(), 1U);
  EXPECT_EQ(view.all(spv::OpLoopMerge).size(), 1U);
  EXPECT_EQ(view.all(spv::OpControlBarrier).size(), 1U);
}

}  // namespace
}  // namespace spvlower::test
