// Generates shaders from a range of seeds, and checks each as the shaders in driver/cases are.
#include <format>
#include <print>
#include "driver/harness/differential.hpp"
#include "fuzz/generator/shader.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
  using namespace spvlower::test;
  if (argc != 3) {
    std::print(stderr, "usage: shader_fuzzer FIRST_SEED COUNT\n");
    return 2;
  }
  const uint64_t first = std::stoull(argv[1]);
  const uint64_t count = std::stoull(argv[2]);
  uint64_t failure_count = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    // The file stays in the current directory if the shader fails, or if it crashes a driver.
    const std::string path = std::format("seed_{}.comp", seed);
    write_file(path, generate_shader(seed));
    if (report_case(path)) {
      std::filesystem::remove(path);
    } else {
      ++failure_count;
    }
  }
  std::print("{} passed, {} failed\n", count - failure_count, failure_count);
  return failure_count == 0 ? 0 : 1;
}
