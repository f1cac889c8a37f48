#pragma once

#include <unordered_map>

#include "rewrite/context.hpp"

namespace spvlower {

// Emulation of at least this many bytes is worth running from a table.
inline constexpr uint64_t kMinHeavySize = 200;

// Approximate bytes of GPU machine code for the emulation of one instruction, slow paths included.
// Zero for an instruction without lowered 64-bit operands, and for cheap integer operations.
uint64_t estimate_emulation_size(const Node& instruction, const LoweringPlan& plan);

uint32_t count_enclosing_loops(const Block& block);

// How much emulation a driver compiles once it has inlined every call. Sizes saturate.
class SizeProfile {
 public:
  struct FunctionProfile {
    uint64_t inlined_size = 0;     // With its callees.
    uint64_t copy_count = 0;       // In the entry points that exceed the budget.
    uint32_t call_loop_depth = 0;  // The most loops around a call that leads to it.
  };

  SizeProfile(const Context& context, uint64_t entry_point_budget);

  const FunctionProfile& get_profile(const Function& function) const {
    return profiles_.at(&function);
  }
  uint32_t get_loop_depth(const Block& block) const {
    return get_profile(*block.function).call_loop_depth + count_enclosing_loops(block);
  }

  // These are sums over the entry points that exceed the budget; all zero if none does.
  uint64_t budget = 0;
  uint64_t total_size = 0;
  uint64_t size_in_loops = 0;

 private:
  std::unordered_map<const Function*, FunctionProfile> profiles_;
};

}  // namespace spvlower
