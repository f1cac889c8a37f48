// Runs random.comp on a driver that has 64-bit integers, then lowers it with the library and runs
// it on a driver that has none.
#include <spvlower/spvlower.hpp>

#include <exception>
#include <print>
#include <stdexcept>

#include "compute.hpp"

namespace {

constexpr uint32_t kGroupCount = 1024;
constexpr size_t kResultCount = size_t{kGroupCount} * 64;

std::vector<uint64_t> run_module(const char* label, std::span<const uint32_t> module,
                                 const char* driver_manifest) {
  std::vector<uint64_t> results(kResultCount);
  const example::DeviceInfo device = example::run_compute(
      {driver_manifest, module, kGroupCount}, std::as_writable_bytes(std::span(results)));
  std::println("{} on {}, {} shaderInt64:\n  {} {} {} ...", label, device.name,
               device.has_int64 ? "with" : "without", results[0], results[1], results[2]);
  return results;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::println(stderr, "usage: compare MODULE.spv REFERENCE_DRIVER.json TARGET_DRIVER.json");
    return 2;
  }
  const std::vector<uint32_t> original = example::read_module(argv[1]);
  const spvlower::Result lowered = spvlower::lower(original, {.lower = SPVLOWER_INT64});
  if (!lowered) throw std::runtime_error(std::string(lowered.message()));

  const std::vector<uint64_t> expected = run_module("Original", original, argv[2]);
  if (run_module("Lowered", lowered.words(), argv[3]) != expected) {
    throw std::runtime_error("the results differ");
  }
  std::println("All {} results are the same.", kResultCount);
  return 0;
} catch (const std::exception& error) {
  std::println(stderr, "compare: {}", error.what());
  return 1;
}
