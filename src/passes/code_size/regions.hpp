#pragma once

#include <vector>

#include "ir/node_map.hpp"
#include "rewrite/context.hpp"

namespace spvlower {

// Scalar operations of one block that depend on no other instruction between them, and so can be
// executed together.
using Region = std::vector<Value>;

// Partitions the emulated operations of blocks into as few regions as their dependencies allow.
class RegionScheduler {
 public:
  explicit RegionScheduler(const LoweringPlan& plan) : plan_(plan) {}

  std::vector<Region> find_regions(const Block& block);

  // Reorders a block that find_regions has seen, so that each of its regions is contiguous.
  // Instructions with effects keep their order.
  void apply_schedule(Block& block) const;

 private:
  bool joins_region(const Node& node) const;
  uint32_t get_stage(const Node& user, const Node& operand) const;

  const LoweringPlan& plan_;
  // Stage 2n + 1 is a block's region n, and even stages are the instructions around the regions.
  NodeMap<uint32_t> stages_;
};

}  // namespace spvlower
