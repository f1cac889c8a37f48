// Compiles the shaders in driver/cases into a directory, as the fuzzers' first inputs.
#include <format>
#include <print>
#include "driver/harness/shader_case.hpp"

int main(int argc, char** argv) {
  using namespace spvlower::test;
  if (argc != 2) {
    std::print(stderr, "usage: write_seeds DIRECTORY\n");
    return 2;
  }
  std::filesystem::create_directories(argv[1]);
  for (const std::filesystem::path& path : find_cases(SPVLOWER_CASES_DIR)) {
    const ShaderCase shader(path);
    size_t count = 0;
    for (const Flags& flags : shader.compiler) {
      for (const Words& module : shader.compile(flags)) {
        write_words(std::format("{}/{}_{}_{}.spv", argv[1], path.parent_path().filename().string(),
                                path.stem().string(), count++),
                    module);
      }
    }
  }
  return 0;
}
