// What the text looks like, and what is rejected.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/shader_tools.hpp"
#include "webgpu/dawn.hpp"

namespace spvlower::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Translation translate_glsl(const std::string& source, std::string_view stage = "comp",
                           const std::string& target = "webgpu") {
  return translate_to_wgsl(compile_glsl("#version 460\n" + source, stage, {"-g"}), {}, target);
}

TEST(Text, KeepsNamesAndInlinesSingleUses) {
  const Translation result = translate_glsl(R"(
    layout(constant_id = 3) const uint FACTOR = 5;
    layout(binding = 2) buffer Data { uint items[]; } data;
    void main() {
      uint total = 0;
      for (uint index = 0; index < 9; ++index) total += data.items[index] * FACTOR;
      data.items[0] = total;
    })");
  EXPECT_THAT(result.source, HasSubstr("@id(3) override FACTOR: u32 = 5u;"));
  EXPECT_THAT(result.source,
              HasSubstr("@group(0) @binding(2) var<storage, read_write> data: Data;"));
  EXPECT_THAT(result.source, HasSubstr("total + (data.items[index] * FACTOR)"));
  EXPECT_THAT(result.source, Not(HasSubstr("enable")));
}

TEST(Text, DebugNamesCannotInjectCode) {
  const Translation result = translate_to_wgsl(assemble_module(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "fn() {} /* \"é" %variable
    OpExecutionMode %main LocalSize 1 1 1
    OpName %variable "__1: u32; const_assert false; //"
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %pointer = OpTypePointer Private %uint
    %variable = OpVariable %pointer Private
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpStore %variable %one
    OpReturn
    OpFunctionEnd)"));
  EXPECT_NO_THROW(run_on_dawn({result}));
  EXPECT_THAT(result.pipeline_description, HasSubstr(R"("entryPoint":"fn_1")"));
}

TEST(Text, EnablesTheFeaturesThatItUses) {
  const std::string source = R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_KHR_shader_subgroup_ballot : require
    layout(binding = 0) buffer Data { f16vec2 halves[]; };
    void main() { halves[subgroupBallotBitCount(subgroupBallot(true))] *= 3.0hf; })";
  const Translation native = translate_glsl(source, "comp", "webgpu+f16");
  EXPECT_THAT(native.pipeline_description, HasSubstr(R"(["shader-f16","subgroups"])"));
  EXPECT_NO_THROW(run_on_dawn({native}));
  EXPECT_THAT(translate_glsl(source).pipeline_description, HasSubstr(R"(["subgroups"])"));
}

// A store to a component of a vector may write the whole vector in WGSL.
TEST(Text, StoresToComponentsOfSharedVectorsBecomeWordStores) {
  const Translation result = translate_glsl(R"(
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Data { uvec4 whole; uvec4 items[]; } data;
    shared uvec4 tile;
    void main() {
      tile[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
      barrier();
      data.items[gl_WorkGroupID.x][gl_LocalInvocationIndex] = tile.y;
    })");
  EXPECT_THAT(result.source, Not(HasSubstr("vec4u")));
  EXPECT_NO_THROW(run_on_dawn({result}));
}

TEST(Text, LocalNamesDoNotShadowStructs) {
  EXPECT_NO_THROW(run_on_dawn({translate_glsl(R"(
    layout(binding = 0) buffer Data { int items[]; };
    struct Pair { int values[20]; };
    void main() {
      { int Pair[20]; Pair[items[0]] = 1; items[1] = Pair[items[2]]; }
      Pair pair;
      pair.values[items[3]] = 2;
      items[4] = pair.values[items[5]];
    })")}));
}

struct Rejection {
  const char* name;
  const char* stage;
  const char* source;
  const char* message;
};

class Inexpressible : public testing::TestWithParam<Rejection> {};

TEST_P(Inexpressible, IsRejectedWithItsCause) {
  const Translation result = translate_glsl(GetParam().source, GetParam().stage);
  EXPECT_THAT(result.status, testing::AnyOf(SPVLOWER_CANNOT_LOWER, SPVLOWER_NEEDS_SPECIALIZATION));
  EXPECT_THAT(result.message, HasSubstr(GetParam().message));
  EXPECT_EQ(result.source, "");
}

INSTANTIATE_TEST_SUITE_P(
    Cases, Inexpressible,
    testing::Values(
        Rejection{"stage", "tesc", "layout(vertices = 1) out; void main() {}", "stages"},
        Rejection{"format", "comp",
                  "layout(binding = 0) writeonly uniform image2D target;"
                  "void main() { imageStore(target, ivec2(0), vec4(1)); }",
                  "ormat"},
        Rejection{
            "array_length", "comp",
            "layout(constant_id = 0) const int N = 2; layout(binding = 0) buffer B { int x; };"
            "void main() { int local[N]; local[x] = 1; x = local[0]; }",
            "--spec"},
        Rejection{"address", "comp",
                  "#extension GL_EXT_buffer_reference : require\n"
                  "layout(buffer_reference) buffer R { int x; };"
                  "layout(push_constant) uniform P { R r; }; void main() { r.x = 1; }",
                  "ddress"},
        Rejection{"group", "comp",
                  "layout(set = 4, binding = 0) buffer B { int x; }; void main() { x = 1; }",
                  "maxBindGroups"},
        Rejection{"vertex_store", "vert",
                  "layout(binding = 0) buffer B { int x; }; void main() { x = 1; }", "vertex"},
        Rejection{"early_tests_with_store", "frag",
                  "layout(early_fragment_tests) in; layout(binding = 0) buffer B { int x; };"
                  "void main() { x = 1; }",
                  "early fragment tests"},
        Rejection{"early_tests_with_discard", "frag",
                  "layout(early_fragment_tests) in; void main() { if (gl_FrontFacing) discard; }",
                  "early fragment tests"},
        Rejection{"fragment_barrier", "frag",
                  "#extension GL_KHR_shader_subgroup_basic : require\n"
                  "void main() { subgroupBarrier(); }",
                  "control barrier"},
        Rejection{"image_atomic", "comp",
                  "layout(binding = 0, r32i) uniform iimage2D counts;"
                  "void main() { imageAtomicAdd(counts, ivec2(0), 1); }",
                  "image atomics"},
        Rejection{"fence", "comp",
                  "layout(binding = 0) coherent buffer B { int flag, x; };"
                  "void main() { x = 1; memoryBarrier(); x = atomicAdd(flag, 1); }",
                  "memory barrier"}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace spvlower::test
