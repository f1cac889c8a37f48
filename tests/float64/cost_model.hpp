#pragma once

#include "ir/module.hpp"
#include "ir/node_map.hpp"

namespace spvlower::test {

// The cost of executing each instruction of a module once, as docs/performance.md defines it.
class CostModel {
 public:
  // Arithmetic on nothing but `invocation_id` and constants computes addresses, and is free.
  explicit CostModel(const Module& module, Value invocation_id = nullptr);

  uint32_t get_cost(const Node& node) const;

 private:
  void record_uses(const Node& node);

  NodeMap<uint32_t> is_address_arithmetic_;
  NodeMap<uint32_t> results_used_;  // A bit for each member of a pair.
};

}  // namespace spvlower::test
