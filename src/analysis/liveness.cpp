#include "analysis/liveness.hpp"

#include <algorithm>
#include <utility>

#include "ir/limits.hpp"

namespace spvlower {
namespace {

bool try_subtract(size_t& remaining, size_t amount) {
  if (amount > remaining) return false;
  remaining -= amount;
  return true;
}

}  // namespace

std::optional<std::span<Block* const>> VariableLiveness::find_phi_blocks(
    std::span<const BlockAccess> accesses, PhiBudget& budget) {
  live_phis_.clear();
  const auto write_count = std::ranges::count_if(accesses, &BlockAccess::writes);
  if (write_count == 0 || std::ranges::none_of(accesses, &BlockAccess::reads_incoming_value))
    return live_phis_;
  // If a store dominates every other access, the variable is dead outside the blocks it dominates.
  const BlockAccess& first = accesses.front();
  const bool is_scoped =
      !first.reads_incoming_value && first.block->dominates(accesses.back().block);
  if (is_scoped && write_count == 1) return live_phis_;

  if (frontiers_.empty()) compute_dominance_frontiers();
  for (const Block* block : definitions_) get_state(block) = {};
  definitions_.clear();
  for (const BlockAccess& access : accesses) {
    if (access.writes) get_state(definitions_.push_back(access.block)).writes = true;
  }
  if (!add_candidate_phis(is_scoped ? *first.block : *function_.order[0], budget)) return {};
  compute_intervals();
  if (!propagate_liveness(accesses, budget)) return {};
  return live_phis_;
}

void VariableLiveness::compute_dominance_frontiers() {
  frontiers_.resize(function_.order.size());
  states_.resize(function_.order.size());
  for (Block* join : function_.order) {
    for (const Block* ancestor : join->predecessors) {
      for (; ancestor != join->dominator; ancestor = ancestor->dominator) {
        auto& frontier = frontiers_[ancestor->preorder_index];
        if (!frontier.empty() && frontier.back() == join) break;
        module_.spend(4);
        frontier.push_back(join);
      }
    }
  }
}

// The iterated dominance frontier of the stores, within the blocks that `scope` strictly dominates.
bool VariableLiveness::add_candidate_phis(const Block& scope, PhiBudget& budget) {
  for (size_t index = 0; index < definitions_.size(); ++index) {
    const auto& frontier = frontiers_[definitions_[index]->preorder_index];
    if (!try_subtract(budget.step_count, frontier.size())) return false;
    for (Block* join : frontier) {
      if (join == &scope || !scope.dominates(join)) continue;
      BlockState& state = get_state(join);
      if (!std::exchange(state.has_phi, true) && !state.writes) definitions_.push_back(join);
    }
  }
  return true;
}

// A block dominates a range of preorder indices, and those ranges nest.
void VariableLiveness::compute_intervals() {
  std::ranges::sort(definitions_, {}, &Block::preorder_index);
  intervals_.clear();
  intervals_.push_back({0, nullptr});
  SmallVector<Block*, 32> enclosing{nullptr};
  const auto close_ranges_before = [&](uint32_t preorder_index) {
    while (enclosing.back() != nullptr && enclosing.back()->last_dominated < preorder_index) {
      const uint32_t end = enclosing.back()->last_dominated + 1;
      enclosing.pop_back();
      intervals_.push_back({end, enclosing.back()});
    }
  };
  for (Block* block : definitions_) {
    close_ranges_before(block->preorder_index);
    intervals_.push_back({block->preorder_index, enclosing.push_back(block)});
  }
  close_ranges_before(Block::kUnreachable);
}

void VariableLiveness::mark_live_in(Block* block) {
  if (!std::exchange(get_state(block).is_live, true)) live_phis_.push_back(block);
}

void VariableLiveness::mark_live_out(const Block* block) {
  const Interval* next =
      std::ranges::upper_bound(intervals_, block->preorder_index, {}, &Interval::first_index);
  Block* definition = std::prev(next)->definition;
  if (definition != nullptr && !get_state(definition).writes) mark_live_in(definition);
}

bool VariableLiveness::propagate_liveness(std::span<const BlockAccess> accesses,
                                          PhiBudget& budget) {
  for (const BlockAccess& access : accesses) {
    if (!access.reads_incoming_value) continue;
    if (get_state(access.block).has_phi) {
      mark_live_in(access.block);
    } else if (access.block->dominator != nullptr) {
      mark_live_out(access.block->dominator);
    }
  }
  size_t remaining_operands = budget.operand_count;
  for (size_t index = 0; index < live_phis_.size(); ++index) {
    const Block& join = *live_phis_[index];
    const size_t operand_count = join.predecessors.size() + join.unreachable_predecessors.size();
    if (operand_count > kMaxPhiPredecessors || !try_subtract(remaining_operands, operand_count) ||
        !try_subtract(budget.step_count, operand_count)) {
      return false;
    }
    for (const Block* predecessor : join.predecessors) mark_live_out(predecessor);
  }
  budget.operand_count = remaining_operands;
  return true;
}

}  // namespace spvlower
