#pragma once

#include <cstdint>
#include <span>
#include <vector>

// The cost of a compute shader for a warp of 32 lanes, as docs/performance.md defines it.
namespace spvlower::bench {

inline constexpr uint32_t kWorkgroupSize = 64;
inline constexpr uint32_t kCounterBinding = 2;

// A shader that counts how often each invocation of one workgroup runs each block.
struct CountingShader {
  explicit CountingShader(std::span<const uint32_t> original);

  size_t get_counter_count() const { return block_costs.size() * kWorkgroupSize; }
  // The mean over the warps. A block counts as often as any one lane of the warp executes it.
  double get_mean_cost(std::span<const uint32_t> counters) const;

  std::vector<uint32_t> words;
  std::vector<uint32_t> block_costs;
};

}  // namespace spvlower::bench
