#include <map>

#include "passes/passes.hpp"

namespace spvlower {
namespace {

bool is_double_sum(const Node* node) {
  return (node->op == Op::FAdd || node->op == Op::FSub) && node->type->width == 64 &&
         !node->has(kNoSimplify) && node->operand(0) != node->operand(1);
}

// Pairs within one block only, so that neither result is computed speculatively.
bool pair_sums_in_block(const Block& block) {
  std::map<std::pair<uint32_t, uint32_t>, Value> unpaired;  // By their operands.
  bool found = false;
  for (Value node : block.body) {
    if (!is_double_sum(node)) continue;
    Value& other = unpaired[std::minmax(node->operand(0)->index, node->operand(1)->index)];
    if (other == nullptr || other->op == node->op) {
      other = node;
      continue;
    }
    Value sum = node->op == Op::FAdd ? node : other;
    Value difference = node->op == Op::FAdd ? other : node;
    std::ranges::copy(difference->operands(), sum->operand_data);
    sum->op = Op::PairedSum;
    difference->op = Op::PairedDifference;
    other = nullptr;
    found = true;
  }
  return found;
}

}  // namespace

bool pair_double_sums(Context& context) {
  if (!context.plan.lowers(kFloat64) || context.plan.fp64 != Fp64Mode::kExact) return false;
  bool changed = false;
  for (const Function* function : context.module.functions) {
    if ((function->reachable_type_flags & kHasFloat64) == 0) continue;
    for (const Block* block : function->order) changed |= pair_sums_in_block(*block);
  }
  return changed;
}

}  // namespace spvlower
