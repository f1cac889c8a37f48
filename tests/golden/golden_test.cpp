// Each cases/NAME.spvasm follows cases/prelude.spvasm, and has a line "; lower: NAME...". Its final
// IR must be what cases/NAME.ir holds. With SPVLOWER_UPDATE_GOLDEN set, that file is written
// instead.
#include <gtest/gtest.h>

#include <cstdlib>
#include <spvlower/spvlower.hpp>

#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

const std::filesystem::path kCases = SPVLOWER_GOLDEN_CASES;

std::vector<std::string> case_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(kCases)) {
    if (file.path().extension() == ".ir") names.push_back(file.path().stem().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

spvlower_set asked_in(const std::string& source) {
  const size_t start = source.find("; lower:");
  const std::string line = source.substr(start, source.find('\n', start) - start) + " ";
  spvlower_set set = 0;
  for (const spvlower_lowering& one : lowerings()) {
    if (line.contains(std::string(" ") + one.name + " ")) set |= one.set;
  }
  return set;
}

class Golden : public testing::TestWithParam<std::string> {};

TEST_P(Golden, FinalIrIsAsRecorded) {
  const std::string source = read_file(kCases / (GetParam() + ".spvasm"));
  const Words module = assemble_module(read_file(kCases / "prelude.spvasm") + source);
  ASSERT_EQ(get_validation_errors(module), "");
  const Result result = lower(module, {.lower = asked_in(source),
                                       .flags = SPVLOWER_FLAG_VERIFY_PASSES,
                                       .dump_ir = "update-requirements"});
  ASSERT_TRUE(result) << result.message();
  EXPECT_EQ(get_validation_errors(result.words()), "");
  const std::string_view ir = result.ir().substr(result.ir().find("function"));
  if (std::getenv("SPVLOWER_UPDATE_GOLDEN") != nullptr)
    write_file(kCases / (GetParam() + ".ir"), ir);
  EXPECT_EQ(ir, read_file(kCases / (GetParam() + ".ir")));
}

INSTANTIATE_TEST_SUITE_P(Cases, Golden, testing::ValuesIn(case_names()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace spvlower::test
