// Which code runs from a table. The cases in cases/code_size check the results.
#include <gmock/gmock.h>

#include <format>

#include "driver/harness/module_view.hpp"
#include "spvlower/spvlower.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

// Two double operations for each step.
std::string make_steps(int count) {
  std::string text;
  for (int step = 0; step < count; ++step) text += std::format("x = x * y + {}.5LF;\n", step);
  return text;
}

std::string make_loop(const std::string& body) {
  return "for (uint index = 0; index < count; ++index) {\n" + body + "}\n";
}

// Each table is a Private variable, and the shader has no other.
size_t count_tables(const std::string& body, size_t inline_budget_kib = 0) {
  const Words module = compile_glsl(
      "#version 460\nlayout(binding = 0) buffer Data { double value, factor; uint count; };\n"
      "void main() {\ndouble x = value, y = factor;\n" +
      body + "value = x;\n}\n");
  Options options;
  options.flags = SPVLOWER_FLAG_VERIFY_PASSES;
  options.inline_budget_kib = inline_budget_kib;
  const Result result = spvlower::lower(std::as_bytes(std::span(module)), options);
  if (!result) throw std::runtime_error(std::string(result.message()));
  const Words lowered(result.words().begin(), result.words().end());
  EXPECT_EQ(get_validation_errors(lowered), "");
  return static_cast<size_t>(std::ranges::count_if(
      ModuleView(lowered).all(spv::OpVariable), [](const Instruction& variable) {
        return variable.operands[0] == spv::StorageClassPrivate;
      }));
}

TEST(CodeSize, TheBudgetDecidesWhetherStraightLineCodeStaysInline) {
  EXPECT_EQ(count_tables(make_steps(10)), 0U);
  EXPECT_EQ(count_tables(make_steps(10), 4), 1U);
  EXPECT_EQ(count_tables(make_steps(200)), 1U);
  EXPECT_EQ(count_tables(make_steps(200), SIZE_MAX), 0U);
}

TEST(CodeSize, InnerLoopsStayInline) {
  EXPECT_EQ(count_tables(make_loop(make_steps(50))), 0U);
  EXPECT_EQ(count_tables(make_steps(200) + make_loop(make_steps(10))), 1U);
  EXPECT_EQ(count_tables(make_loop(make_steps(200) + make_loop(make_steps(10)))), 1U);
}

TEST(CodeSize, ShortBranchesDoNotEndARegion) {
  std::string body;
  for (int branch = 0; branch < 50; ++branch) body += "if (x < y) {\n" + make_steps(2) + "}\n";
  EXPECT_EQ(count_tables(body), 1U);
}

// Both passes use the same 600 constants, which stay live in between.
TEST(CodeSize, ARegionWithTooManyLiveValuesIsSplit) {
  EXPECT_GT(count_tables(make_steps(600) + make_steps(600)), 1U);
}

}  // namespace
}  // namespace spvlower::test
