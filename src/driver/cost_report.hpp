#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "ir/diagnostics.hpp"

namespace spvlower {

// The instruction counts of one source line, before and after lowering.
struct Cost {
  SourceLocation source_location;
  uint64_t before = 0;
  uint64_t after = 0;
};

class CostCounter {
 public:
  void count_before(const Module& module) { count_instructions(module, &Cost::before); }
  void count_after(const Module& module) { count_instructions(module, &Cost::after); }

  // Largest growth first.
  std::vector<Cost> get_sorted_costs() const;

 private:
  void count_instructions(const Module& module, uint64_t Cost::* total);

  // By the node indexes of the function and the file, and the line.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, Cost> costs_;
};

}  // namespace spvlower
