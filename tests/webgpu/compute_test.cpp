// Compute shaders give the same bytes as WGSL on Dawn as their originals do on lavapipe.
#include <gtest/gtest.h>

#include <algorithm>
#include <format>

#include "driver/harness/random.hpp"
#include "driver/harness/shader_case.hpp"
#include "fuzz/generator/shader.hpp"
#include "webgpu/dawn.hpp"

namespace spvlower::test {
namespace {

constexpr const char* kPushConstantBinding = "499";

void check_on_dawn(const std::filesystem::path& path, const std::string& target = "webgpu") {
  const ShaderCase shader(path);
  for (const Flags& flags : shader.compiler) {
    const Program original = shader.compile(flags);
    const Program reference =
        shader.reference.empty() ? original : shader.compile(shader.reference);
    const Words expected = execute(Driver::kLavapipe, reference, shader.specializations);
    const Inputs inputs = make_inputs();
    const Contents results =
        run_on_dawn({translate_to_wgsl(original[0], shader.specializations, target)},
                    {{"0", inputs.hard},
                     {"1", inputs.output},
                     {"2", inputs.uniform},
                     {"3", inputs.scratch},
                     {"4", inputs.first},
                     {"5", inputs.uniform},
                     {kPushConstantBinding, inputs.push_constants}});
    Words actual = reinterpret<uint32_t>(results.at("1"));
    actual.append_range(reinterpret<uint32_t>(results.at("4")));
    actual.append_range(reinterpret<uint32_t>(inputs.second));
    expect_same_results(actual, expected);
  }
}

class WgslCase : public testing::TestWithParam<std::filesystem::path> {};

TEST_P(WgslCase, GivesTheOriginalsResults) { check_on_dawn(GetParam()); }

std::vector<std::filesystem::path> find_wgsl_cases() {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(SPVLOWER_SUITE_DIR "/cases"))
    paths.push_back(entry.path());
  std::ranges::sort(paths);
  for (const char* name :
       {"control/early_returns.comp", "control/loops.comp", "control/narrow_switch.spvasm",
        "int64/div64_in_single_block_loop.spvasm", "int64/phi64_swap.spvasm",
        "int64/mixed_signedness.spvasm", "float64/f64_error_terms.comp", "float64/nbody64.comp",
        "narrow/f16_round_each_step.comp", "narrow/subword_store_neighbours.comp",
        "blocks/push_constants.comp", "blocks/uniform_std140.comp", "memory/parameters.comp",
        "memory/workgroup.comp"}) {
    paths.push_back(std::filesystem::path(SPVLOWER_CASES_DIR) / name);
  }
  return paths;
}

INSTANTIATE_TEST_SUITE_P(Cases, WgslCase, testing::ValuesIn(find_wgsl_cases()),
                         [](const auto& test) { return test.param.stem().string(); });

class GeneratedShader : public testing::TestWithParam<uint64_t> {};

TEST_P(GeneratedShader, GivesTheOriginalsResults) {
  const TemporaryDirectory directory;
  const uint64_t seed = 1000 * test_seed() + GetParam();
  const std::filesystem::path path = directory.path() / std::format("seed_{}.comp", seed);
  write_file(path, generate_shader(seed, ResourceModel::kWebGpu));
  check_on_dawn(path, "webgpu+maxComputeWorkgroupStorageSize=32768");
}

INSTANTIATE_TEST_SUITE_P(Seeds, GeneratedShader, testing::Range<uint64_t>(0, 4));

}  // namespace
}  // namespace spvlower::test
