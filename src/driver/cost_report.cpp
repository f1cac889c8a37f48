#include "driver/cost_report.hpp"

#include "driver/source_locator.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

// False for declarations and annotations, which no device executes.
bool is_executed(const Node& node) {
  return node.op != Op::Variable && node.op != Op::SelectionMerge && node.op != Op::LoopMerge &&
         !is_debug_info(node);
}

// Counts a call to a helper function as that function's instructions.
class InstructionSizes {
 public:
  uint64_t get_size(const Node& instruction) {
    if (instruction.op != Op::FunctionCall || !as_function(instruction.operand(0))->is_helper)
      return is_executed(instruction) ? 1 : 0;
    const Function& helper = *as_function(instruction.operand(0));
    if (!helper_sizes_.contains(helper.index)) {
      uint64_t size = 0;
      helper.for_each_instruction([&](Value inner) { size += get_size(*inner); });
      helper_sizes_[helper.index] = size;
    }
    return helper_sizes_[helper.index];
  }

 private:
  std::map<uint32_t, uint64_t> helper_sizes_;
};

}  // namespace

void CostCounter::count_instructions(const Module& module, uint64_t Cost::* total) {
  InstructionSizes sizes;
  SourceLocator locator(module);
  for (const Function* function : module.functions) {
    if (function->is_helper) continue;
    function->for_each_instruction([&](Value instruction) {
      const uint64_t size = sizes.get_size(*instruction);
      if (size == 0) return;
      const SourceLocation source_location = locator.locate(*instruction);
      const Node* file = module.locations[instruction->location].file;
      Cost& cost =
          costs_[{function->index, file != nullptr ? file->index : 0, source_location.line}];
      cost.source_location = source_location;
      cost.*total += size;
    });
  }
}

std::vector<Cost> CostCounter::get_sorted_costs() const {
  std::vector<Cost> sorted;
  sorted.reserve(costs_.size());
  for (const auto& [key, cost] : costs_) sorted.push_back(cost);
  std::ranges::stable_sort(
      sorted, [](const Cost& a, const Cost& b) { return a.after + b.before > b.after + a.before; });
  return sorted;
}

}  // namespace spvlower
