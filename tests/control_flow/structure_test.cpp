#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <format>

#include "analysis/call_graph.hpp"
#include "analysis/construct_tree.hpp"
#include "formats/spirv/reader.hpp"
#include "rewrite/inliner.hpp"
#include "support/error.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A fragment shader whose first block ends with `body`.
Words assemble_main(std::string_view body, std::string_view other_functions = "") {
  return assemble_module(std::format(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main"
    OpExecutionMode %main OriginUpperLeft
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %true = OpConstantTrue %bool
    %main = OpFunction %void None %signature
    %entry = OpLabel
    {}
    OpFunctionEnd
    {})",
                                     body, other_functions));
}

constexpr std::string_view kLoopWithCall = R"(OpBranch %header
  %header = OpLabel
  OpLoopMerge %end %latch None
  OpBranch %body
  %body = OpLabel
  OpSelectionMerge %join None
  OpBranchConditional %true %then %join
  %then = OpLabel
  OpBranch %end
  %join = OpLabel
  OpBranch %latch
  %latch = OpLabel
  %call = OpFunctionCall %void %callee
  OpBranch %header
  %end = OpLabel
  OpReturn)";

constexpr std::string_view kCalleeThatKills = R"(%callee = OpFunction %void None %signature
  %start = OpLabel
  OpSelectionMerge %survive None
  OpBranchConditional %true %kill %survive
  %kill = OpLabel
  OpKill
  %survive = OpLabel
  OpReturn
  OpFunctionEnd)";

TEST(ConstructTree, AssignsEachBlockItsInnermostConstruct) {
  const Words words = assemble_main(kLoopWithCall, kCalleeThatKills);
  Module module;
  read_module(words, module);
  const Function& main = *module.functions[0];
  const ConstructTree tree(main);
  std::vector<Construct::Kind> kinds;
  for (const Block* block : main.blocks) kinds.push_back(tree.get_construct(*block)->kind);
  using enum Construct::Kind;
  EXPECT_THAT(kinds, testing::ElementsAre(kFunction, kLoop, kSelection, kSelection, kLoop,
                                          kContinue, kFunction));
  EXPECT_EQ(tree.get_construct(*main.blocks[3])->loop->header, main.blocks[1]);
}

TEST(ConstructTree, VerifierRejectsAnExitFromTwoSelections) {
  const Words words = assemble_main(R"(OpSelectionMerge %outer None
    OpBranchConditional %true %first %outer
    %first = OpLabel
    OpSelectionMerge %inner None
    OpBranchConditional %true %second %inner
    %second = OpLabel
    OpBranch %outer
    %inner = OpLabel
    OpBranch %outer
    %outer = OpLabel
    OpReturn)");
  EXPECT_NE(get_validation_errors(words), "");
  Module module;
  EXPECT_THAT([&] { read_module(words, module); },
              ThrowsMessage<Error>(HasSubstr("structured construct")));
}

TEST(CallGraph, RejectsRecursion) {
  const Words words = assemble_main("%call = OpFunctionCall %void %main\nOpReturn");
  Module module;
  EXPECT_THAT(
      [&] {
        read_module(words, module);
        const CallGraph graph(module);
      },
      ThrowsMessage<Error>(HasSubstr("recursive")));
}

TEST(Inliner, RejectsTerminationInAContinueConstruct) {
  const Words words = assemble_main(kLoopWithCall, kCalleeThatKills);
  Module module;
  read_module(words, module);
  EXPECT_THAT([&] { inline_calls(module, [](const Node&) { return true; }); },
              ThrowsMessage<Error>(HasSubstr("continue construct")));
}

}  // namespace
}  // namespace spvlower::test
