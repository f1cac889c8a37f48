// Emulated subgroup operations give what the driver's own give, on the same driver.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <format>

#include "driver/harness/contract.hpp"
#include "driver/harness/execution.hpp"
#include "driver/harness/module_view.hpp"
#include "support/process.hpp"

namespace spvlower::test {
namespace {

// 7 x 3 invocations leave a partial subgroup in SwiftShader.
constexpr const char* kPartialWorkgroup =
    "layout(local_size_x = 7, local_size_y = 3) in;\n#define lane gl_LocalInvocationIndex\n";

// Runs `statements` with all lanes, in both arms of a branch, and in a loop with divergent exits.
Words compile_divergent(const std::string& statements, const std::string& prefix = "",
                        const char* stage = "comp") {
  return compile_glsl(std::format(R"(#version 460
#extension GL_GOOGLE_include_directive : require
{}
#include "subgroup_operations.glsl"
void main() {{
  uint round_count = 1 + next() % 3;
  for (uint round = 0; round < round_count; ++round) {{
    uint x = next();
    if (round == 0 || next() % 4 != 0) {{ {} }} else {{ put(subgroupAdd(x)); }}
  }}
}})",
                                  prefix, statements),
                      stage, {"-I" SPVLOWER_CASES_DIR});
}

size_t count_subgroup_operations(const Words& module, spv::Op first, spv::Op last) {
  const ModuleView view(module);
  return std::ranges::count_if(view.instructions(), [&](const Instruction& instruction) {
    return instruction.opcode >= first && instruction.opcode <= last;
  });
}

size_t count_non_basic_operations(const Words& module) {
  return count_subgroup_operations(module, spv::OpGroupNonUniformAll,
                                   spv::OpGroupNonUniformQuadSwap);
}

Words lower_names(const Words& module, const std::string& names, spvlower_set features = 0) {
  return lower_and_check(module, {.lower = features, .lower_names = names});
}

// Returns the lowered module.
Words expect_same_on_lavapipe(const Words& original, const std::string& names) {
  SCOPED_TRACE(names);
  Words lowered = lower_names(original, names);
  EXPECT_NO_THROW(expect_same_results(execute(Driver::kLavapipe, {lowered}),
                                      execute(Driver::kLavapipe, {original})));
  return lowered;
}

constexpr const char* kAllCategories = "put_votes_and_ballots(x); put_reductions(x); put_moves(x);";

uint32_t get_lavapipe_subgroup_size() {
  return execute(Driver::kLavapipe, {compile_divergent("put(gl_SubgroupSize);")})[0];
}

// lavapipe ends a workgroup early if its subgroups pass different numbers of subgroup barriers, so
// it runs a single, partial subgroup.
TEST(Subgroups, SharedMemoryReplacesEveryCategory) {
  const Words original = compile_divergent(
      kAllCategories,
      std::format("layout(local_size_x = {}) in;\n#define lane gl_LocalInvocationIndex",
                  get_lavapipe_subgroup_size() - 1));
  EXPECT_EQ(count_non_basic_operations(expect_same_on_lavapipe(original, "subgroup-operations")),
            0);
}

TEST(Subgroups, BallotsAndShufflesReplaceTheOtherCategories) {
  const Words lowered = expect_same_on_lavapipe(
      compile_divergent(kAllCategories, "#define ROTATE"),
      "subgroup-vote,subgroup-arithmetic,subgroup-clustered,subgroup-quad,subgroup-rotate,"
      "subgroup-shuffle-relative");
  EXPECT_EQ(count_subgroup_operations(lowered, spv::OpGroupNonUniformShuffleUp,
                                      spv::OpGroupNonUniformQuadSwap),
            0);
  EXPECT_THAT(ModuleView(lowered).all(spv::OpControlBarrier), testing::IsEmpty());
}

// lavapipe has as many lanes as its vectors have words, and reads their width when it is loaded.
TEST(Subgroups, WorkAtEverySubgroupSize) {
  for (const int lane_count : {4, 16}) {
    const ProcessResult result = run_process(
        {"/usr/bin/env", "-u", "GTEST_TOTAL_SHARDS", "-u", "GTEST_SHARD_INDEX",
         "MESA_SHADER_CACHE_DISABLE=true",
         std::format("LP_NATIVE_VECTOR_WIDTH={}", 32 * lane_count),
         std::format("SPVLOWER_TEST_SUBGROUP_SIZE={}", lane_count),
         std::filesystem::read_symlink("/proc/self/exe"),
         "--gtest_filter=Subgroups.DriverHas*:Subgroups.SharedMemoryReplaces*:Subgroups.Ballots*"});
    EXPECT_EQ(result.exit_code, 0) << result.output;
  }
}

TEST(Subgroups, DriverHasTheRequestedSubgroupSize) {
  const char* requested = std::getenv("SPVLOWER_TEST_SUBGROUP_SIZE");
  const uint32_t size = get_lavapipe_subgroup_size();
  EXPECT_GE(size, 4);
  EXPECT_TRUE(requested == nullptr || std::to_string(size) == requested) << size;
}

TEST(Subgroups, ArithmeticReplacesBallotsAndVotes) {
  const Words lowered = expect_same_on_lavapipe(compile_divergent("put_votes_and_ballots(x);"),
                                                "subgroup-vote,subgroup-ballot");
  EXPECT_EQ(count_subgroup_operations(lowered, spv::OpGroupNonUniformAll,
                                      spv::OpGroupNonUniformBallotFindMSB),
            0);
  EXPECT_THAT(ModuleView(lowered).all(spv::OpControlBarrier), testing::IsEmpty());
}

TEST(Subgroups, VotesReplaceEveryCategoryWithoutSharedMemory) {
  const Words original = compile_divergent(
      "put(subgroupAny(x > 9)); put(subgroupBallot(x > 9).x); put(subgroupInclusiveAdd(x));"
      "gl_Position = vec4(0); gl_PointSize = 1;",
      "#define lane gl_VertexIndex", "vert");
  const Words fragment_shader = compile_glsl("#version 460\nvoid main() {}", "frag");
  const Words lowered =
      lower_names(original, "subgroup-ballot,subgroup-arithmetic,subgroup-shuffle");
  EXPECT_EQ(count_subgroup_operations(lowered, spv::OpGroupNonUniformBroadcast,
                                      spv::OpGroupNonUniformQuadSwap),
            0);
  expect_same_results(execute(Driver::kLavapipe, {lowered, fragment_shader}),
                      execute(Driver::kLavapipe, {original, fragment_shader}));

  const Outcome outcome = try_lower(original, {.lower = 0, .lower_names = "subgroup-operations"});
  EXPECT_EQ(outcome.status, SPVLOWER_CANNOT_LOWER);
  EXPECT_THAT(outcome.message, testing::HasSubstr("outside compute shaders"));
}

TEST(Subgroups, ExtendedTypesBecomeWords) {
  const ModuleView module(expect_same_on_lavapipe(compile_divergent("put_extended_types(x);"),
                                                  "subgroup-extended-types"));
  for (const Instruction& instruction : module.instructions()) {
    if (instruction.opcode < spv::OpGroupNonUniformAllEqual ||
        instruction.opcode > spv::OpGroupNonUniformQuadSwap)
      continue;
    const uint32_t value = instruction.opcode == spv::OpGroupNonUniformAllEqual
                               ? module.definition(instruction.operands[1]).type
                               : instruction.type;
    EXPECT_EQ(module.bit_width(value), 32) << "opcode " << instruction.opcode;
  }
}

TEST(Subgroups, SharedMemoryServesSeveralSubgroupsAndLoweredTypes) {
  const Words original =
      compile_divergent(std::string(kAllCategories) + "put_extended_types(x);", kPartialWorkgroup);
  const Words lowered = lower_names(original, "subgroup-operations", SPVLOWER_ALL_FEATURES);
  EXPECT_EQ(count_non_basic_operations(lowered), 0);
  expect_same_results(execute(Driver::kSwiftShader, {lowered}),
                      execute(Driver::kSwiftShader, {lower_names(original, "subgroup-clustered",
                                                                 SPVLOWER_ALL_FEATURES)}));
}

TEST(Subgroups, SharedMemoryFollowsASpecializedWorkgroupSize) {
  const Words original =
      compile_divergent("put(subgroupInclusiveAdd(x));",
                        "layout(local_size_x_id = 0) in;\n#define lane gl_LocalInvocationIndex");
  const Specializations size{{0, {std::byte{42}, {}, {}, {}}}};
  const Words lowered = lower_names(original, "subgroup-operations", SPVLOWER_ALL_FEATURES);
  expect_same_results(execute(Driver::kSwiftShader, {lowered}, size),
                      execute(Driver::kSwiftShader, {lower_and_check(original, {})}, size));
}

TEST(Subgroups, HaveOneInvocationWithoutTheBasicCategory) {
  const Words lowered = lower_names(compile_divergent(R"(
    subgroupBarrier();
    put(uvec4(gl_SubgroupSize, gl_SubgroupInvocationID, gl_SubgroupID, gl_NumSubgroups));
    put(subgroupElect()); put(subgroupAll(x > 9)); put(subgroupAllEqual(x)); put(subgroupBallot(x > 9));
    put(subgroupBallotBitCount(uvec4(x))); put(subgroupMin(x)); put(subgroupExclusiveMin(int(x)));
    put(subgroupShuffle(x, 0)); put(gl_SubgroupGeMask); put(gl_SubgroupLtMask.x);)"),
                                    "subgroup-basic");
  EXPECT_EQ(count_subgroup_operations(lowered, spv::OpGroupNonUniformElect,
                                      spv::OpGroupNonUniformQuadSwap),
            0);
  EXPECT_THAT(ModuleView(lowered).all(spv::OpControlBarrier), testing::IsEmpty());
  const Words reference = compile_divergent(R"(
    put(uvec4(1, 0, lane, 64)); put(true); put(x > 9); put(true); put(uvec4(x > 9, 0, 0, 0));
    put(x & 1); put(x); put(0x7fffffff); put(x); put(uvec4(1, 0, 0, 0)); put(0);)",
                                            "#define subgroupAdd(x) x");
  expect_same_results(execute(Driver::kLavapipe, {lowered}),
                      execute(Driver::kLavapipe, {reference}));

  const Outcome outcome = try_lower(compile_divergent("put(subgroupClusteredAdd(x, 4));"),
                                    {.lower = 0, .lower_names = "subgroup-basic"});
  EXPECT_THAT(outcome.message, testing::HasSubstr("its cluster size is 4"));
}

}  // namespace
}  // namespace spvlower::test
