// Times the C API. Usage: compile_benchmark [BENCHMARK OPTION]... MODULE.spv...
// Each module is compiled with no lowering, with all features, and with each lowering alone.
#include <benchmark/benchmark.h>

#include <spvlower/spvlower.hpp>

#include "support/files.hpp"

namespace {

void lower_repeatedly(benchmark::State& state, const spvlower::test::Words* module,
                      spvlower_set set) {
  const spvlower::Options options{.lower = set};
  for ([[maybe_unused]] auto iteration : state) {
    const spvlower::Result result = spvlower::lower(*module, options);
    if (!result) return state.SkipWithError(std::string(result.message()).c_str());
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(4 * module->size()));
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::vector<spvlower_lowering> choices{{"none", "", 0}, {"features", "", SPVLOWER_ALL_FEATURES}};
  for (const spvlower_lowering& lowering : spvlower::lowerings()) choices.push_back(lowering);
  std::vector<spvlower::test::Words> modules;
  modules.reserve(static_cast<size_t>(argc));
  for (const char* path : std::span(argv + 1, argv + argc)) {
    modules.push_back(spvlower::test::read_words(path));
    for (const spvlower_lowering& choice : choices) {
      const std::string name = std::filesystem::path(path).stem().string() + "/" + choice.name;
      benchmark::RegisterBenchmark(name.c_str(), lower_repeatedly, &modules.back(), choice.set);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
