#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ir/module.hpp"

namespace spvlower {

// How one block accesses a variable. A store to one element both reads and writes it.
struct BlockAccess {
  Block* block;
  bool reads_incoming_value;  // Some access precedes the first store to the whole variable.
  bool writes;
};

// What the phis of one variable may cost.
struct PhiBudget {
  size_t operand_count;  // Bounds the size of the code.
  size_t step_count;     // Bounds the time of the analysis.
};

// Sparse liveness of variables, for pruned SSA. Liveness is propagated between the candidate phis
// on the iterated dominance frontier, so the blocks that a variable merely passes through cost
// nothing.
class VariableLiveness {
 public:
  VariableLiveness(Module& module, const Function& function)
      : module_(module), function_(function) {}

  // The blocks where definitions of the variable merge and it is live on entry, or nothing if they
  // exceed `budget` or a phi would exceed SPIR-V's instruction length. `accesses` is sorted by
  // preorder index. Subtracts the steps taken from `budget`, and on success the operands. The
  // result is valid until the next call.
  std::optional<std::span<Block* const>> find_phi_blocks(std::span<const BlockAccess> accesses,
                                                         PhiBudget& budget);

 private:
  struct BlockState {
    bool writes = false;
    bool has_phi = false;
    bool is_live = false;
  };
  // From `first_index` to the next interval, `definition` is the nearest dominating definition.
  struct Interval {
    uint32_t first_index;
    Block* definition;
  };

  BlockState& get_state(const Block* block) { return states_[block->preorder_index]; }
  void compute_dominance_frontiers();
  bool add_candidate_phis(const Block& scope, PhiBudget& budget);
  void compute_intervals();
  void mark_live_in(Block* block);
  void mark_live_out(const Block* block);
  bool propagate_liveness(std::span<const BlockAccess> accesses, PhiBudget& budget);

  Module& module_;
  const Function& function_;
  std::vector<SmallVector<Block*, 2>> frontiers_;  // By preorder index, as is `states_`.
  std::vector<BlockState> states_;
  SmallVector<Block*, 32> definitions_;  // Blocks that write the variable or have a candidate phi.
  SmallVector<Interval, 64> intervals_;
  SmallVector<Block*, 32> live_phis_;
};

}  // namespace spvlower
