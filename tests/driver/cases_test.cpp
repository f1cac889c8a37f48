// One test for each shader under cases/.
#include <gtest/gtest.h>

#include "driver/harness/differential.hpp"
#include "driver/harness/shader_case.hpp"

namespace spvlower::test {
namespace {

class Shader : public testing::TestWithParam<std::filesystem::path> {};

TEST_P(Shader, BehavesAsItsDirectivesSay) {
  for (const std::string& failure : check_case(GetParam(), Subsets::kSome)) {
    ADD_FAILURE() << failure;
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, Shader, testing::ValuesIn(find_cases(SPVLOWER_CASES_DIR)),
                         [](const auto& test) {
                           return test.param.parent_path().filename().string() + "_" +
                                  test.param.stem().string();
                         });

}  // namespace
}  // namespace spvlower::test
