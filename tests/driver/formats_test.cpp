// Properties of the reader and the writer that validation of their output does not check.
#include <gmock/gmock.h>

#include "driver/harness/contract.hpp"
#include "driver/harness/module_view.hpp"
#include "driver/harness/shader_case.hpp"

namespace spvlower::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Words compile_format_case(const std::string& name) {
  const ShaderCase shader(SPVLOWER_CASES_DIR "/formats/" + name);
  return shader.compile(shader.compiler[0])[0];
}

ModuleView pass_through(const std::string& name) {
  return ModuleView(lower_and_check(compile_format_case(name), {.lower = 0}));
}

TEST(Formats, NonSemanticInstructionsKeepTheirOrder) {
  std::vector<uint32_t> numbers;
  for (const Instruction& instruction :
       pass_through("non_semantic_order.spvasm").all(spv::OpExtInst))
    numbers.push_back(instruction.operands[1]);
  EXPECT_THAT(numbers, ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Formats, GroupsDecorateEachMemberOnce) {
  std::vector<uint32_t> decorations;
  for (const Instruction& it : pass_through("decoration_groups.spvasm").all(spv::OpMemberDecorate))
    decorations.push_back(it.operands[2]);
  EXPECT_THAT(decorations, testing::UnorderedElementsAre(spv::DecorationOffset,
                                                         spv::DecorationRelaxedPrecision));
}

TEST(Formats, LiteralsOfAnExtendedInstructionAreNotRenumbered) {
  constexpr uint32_t kDebugLocalVariable = 26;
  std::vector<uint32_t> line_and_column;
  for (const Instruction& it : pass_through("opencl_debug_info.spvasm").all(spv::OpExtInst)) {
    if (it.operands[1] == kDebugLocalVariable) line_and_column = {it.operands[5], it.operands[6]};
  }
  EXPECT_THAT(line_and_column, ElementsAre(1001, 3));
}

TEST(Formats, DecorationOperandsFollowReplacedVariables) {
  const ModuleView module(lower_and_check(compile_format_case("counter_buffer.spvasm"), {}));
  EXPECT_EQ(module.all(spv::OpVariable).size(), 2U);
  const std::vector<Instruction> decorations = module.all(spv::OpDecorateId);
  ASSERT_EQ(decorations.size(), 1U);
  EXPECT_EQ(module.decoration(decorations[0].operands[2], spv::DecorationBinding), 1U);
}

TEST(Formats, ReencodedModulesAreDiagnosed) {
  const Words module = compile_format_case("decoration_groups.spvasm");
  std::string utf16 = "\xff\xfe";
  std::string utf8 = "\xef\xbb\xbf";
  for (const std::byte byte : std::as_bytes(std::span(module))) {
    utf16 += {static_cast<char>(byte), '\0'};
    utf8 += static_cast<char>(byte);
  }
  const auto get_message = [](std::string_view text) {
    return try_lower(std::as_bytes(std::span(text))).message;
  };
  EXPECT_THAT(get_message(utf16), HasSubstr("UTF-16"));
  EXPECT_THAT(get_message(utf8), HasSubstr("UTF-8"));
  EXPECT_THAT(get_message("0x07230203,0x00010000,"), HasSubstr("hexadecimal"));
}

}  // namespace
}  // namespace spvlower::test
