#include "passes/code_size/regions.hpp"

#include "ir/op_table.hpp"
#include "passes/code_size/size_profile.hpp"

namespace spvlower {
namespace {

bool is_region_stage(uint32_t stage) { return stage % 2 == 1; }

bool fits_in_register(const Node* value) {
  return value->type->is_scalar() && (value->type->is_bool() || value->type->width >= 32);
}

bool is_interpretable(const Node& node, const LoweringPlan& plan) {
  if ((!get_op_info(node.op).is_componentwise() && node.op != Op::Bitcast) ||
      node.has(kNoSimplify | kNonUniform | kRelaxed) || node.operand_count > 3 ||
      !fits_in_register(&node) || !std::ranges::all_of(node.operands(), fits_in_register)) {
    return false;
  }
  // Native float arithmetic stays inline, where a driver contracts it as it would in the input.
  return (get_used_type_flags(node) & plan.lowered_types()) != 0 || !node.type->is_float();
}

}  // namespace

uint32_t RegionScheduler::get_stage(const Node& user, const Node& operand) const {
  return operand.block == user.block ? stages_.get(&operand) : 0;
}

// A cheap operation joins only to keep its operand's region from ending.
bool RegionScheduler::joins_region(const Node& node) const {
  return is_interpretable(node, plan_) &&
         (estimate_emulation_size(node, plan_) >= kMinHeavySize ||
          std::ranges::any_of(node.operands(), [&](const Node* operand) {
            return is_region_stage(get_stage(node, *operand));
          }));
}

std::vector<Region> RegionScheduler::find_regions(const Block& block) {
  std::vector<Region> regions;
  uint32_t effect_stage = 0;
  uint32_t call_stage = 0;
  for (Value node : block.body) {
    const OpInfo& info = get_op_info(node->op);
    // A call may terminate the invocation, and so guard a later division.
    uint32_t stage = !info.is_pure() ? effect_stage : info.is_speculatable() ? 0 : call_stage;
    for (const Node* operand : node->operands())
      stage = std::max(stage, get_stage(*node, *operand));
    if (joins_region(*node)) {
      stage |= 1;
      if (regions.size() <= stage / 2) regions.resize(stage / 2 + 1);
      regions[stage / 2].push_back(node);
    } else {
      stage += stage % 2;
    }
    // A debug record waits for its operands, but delays nothing.
    if (!info.is_pure() && !is_debug_info(*node)) effect_stage = stage;
    if (node->op == Op::FunctionCall) call_stage = stage;
    stages_[node] = stage;
  }
  return regions;
}

void RegionScheduler::apply_schedule(Block& block) const {
  std::ranges::stable_sort(block.body, {}, [&](const Node* node) { return stages_.get(node); });
}

}  // namespace spvlower
