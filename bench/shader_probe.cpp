// Measures one compute shader on a driver, and prints one line.
// Usage: shader_probe cost|create|run MODULE.spv INPUT [WORKGROUPS]
//   cost    the work of a warp, and a digest of the output
//   create  the seconds that making the shader module and its pipeline takes
//   run     the seconds of the fastest of several dispatches, a digest of the output, and the
//   device
// The shader reads INPUT at binding 0 and writes up to 16 bytes an invocation at binding 1.
#include <chrono>
#include <cstdio>
#include <string>

#include "support/compute.hpp"
#include "support/files.hpp"
#include "warp_cost.hpp"

namespace {

using namespace spvlower::test;

template <class Action>
double measure_seconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

size_t compute_digest(const Buffer& buffer) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(buffer.bytes().data()), buffer.bytes().size()});
}

void run_probe(std::string_view mode, const Words& module, const std::string& input,
               uint32_t groups) {
  const Device& device = Device::get_shared(Driver::kLavapipe);
  const Buffer source(device, std::as_bytes(std::span(input)));
  const Buffer result(device, size_t{16} * spvlower::bench::kWorkgroupSize * groups);
  Dispatch dispatch{.bindings = {{{&source}}, {{&result}}}, .groups = {groups, 1, 1}};
  if (mode == "cost") {
    const spvlower::bench::CountingShader counting(module);
    const Buffer counters(device, 4 * counting.get_counter_count());
    dispatch.bindings.push_back({{&counters}});
    run_compute(device, counting.words, dispatch);
    std::printf("%f %zx\n", counting.get_mean_cost(reinterpret<uint32_t>(counters.bytes())),
                compute_digest(result));
    return;
  }
  Resources resources(device, dispatch);
  if (mode == "create") {
    std::printf("%f\n", measure_seconds([&] { make_compute_pipeline(device, resources, module); }));
    return;
  }
  const Owned<VkPipeline> pipeline = make_compute_pipeline(device, resources, module);
  double best = 1e9;
  for (int round = 0; round < 6; ++round) {
    best = std::min(
        best, measure_seconds([&] { run_pipeline(device, resources, pipeline.get(), dispatch); }));
  }
  std::printf("%f %zx %s\n", best, compute_digest(result), device.name().c_str());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("usage: shader_probe cost|create|run MODULE.spv INPUT [WORKGROUPS]\n", stderr);
    return 2;
  }
  try {
    run_probe(argv[1], read_words(argv[2]), read_file(argv[3]),
              argc > 4 ? static_cast<uint32_t>(std::stoul(argv[4])) : 1);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shader_probe: %s\n", error.what());
    return 1;
  }
}
