#include "passes/code_size/flatten_selections.hpp"

#include <optional>
#include <ranges>

#include "ir/op_table.hpp"
#include "passes/code_size/size_profile.hpp"
#include "rewrite/cfg_editor.hpp"

namespace spvlower {
namespace {

// Both arms will always run. A larger arm repays an interpreter of its own.
constexpr uint64_t kMaxArmSize = uint64_t{12} << 10;
constexpr size_t kMaxArmLength = 256;

class SelectionFlattener {
 public:
  SelectionFlattener(Context& context, Function& function)
      : module_(context.module),
        plan_(context.plan),
        function_(function),
        is_removed_(function.order.size()) {}

  // Inner selections go first, so that they are straight-line code within the outer arm.
  void run(FunctionRef<bool(const Block&)> is_eligible) {
    for (Block* block : function_.order | std::views::reverse) {
      if (block->merge != nullptr && block->merge->op == Op::SelectionMerge &&
          block->terminator->op == Op::BranchConditional && is_eligible(*block)) {
        try_flatten(*block);
      }
    }
    merge_block_chains();
    function_.blocks.erase_if([&](const Block* block) { return is_removed(*block); });
    update_control_flow(module_, function_);
  }

 private:
  struct Arm {
    SmallVector<Block*> blocks;
    uint64_t size = 0;
  };

  bool is_removed(const Block& block) const {
    return block.reachable() && is_removed_[block.preorder_index];
  }

  static bool has_one_entry(const Block& block) {
    return block.predecessors.size() == 1 && block.unreachable_predecessors.empty() &&
           block.phis.empty() && !block.is_loop_header();
  }

  // Nothing unless the blocks from `first` to `merge` are a short chain that may be speculated.
  std::optional<Arm> find_arm(const Block& header, Block* first, const Block& merge) const {
    Arm arm;
    size_t length = 0;
    for (Block* block = first; block != &merge; block = as_block(block->terminator->operand(0))) {
      length += block->body.size() + 1;
      if (!has_one_entry(*block) || block->merge != nullptr ||
          block->terminator->op != Op::Branch || block->loop != header.loop ||
          length > kMaxArmLength) {
        return {};
      }
      for (const Node* node : block->body) {
        if (!get_op_info(node->op).is_speculatable() && !is_debug_info(*node)) return {};
        arm.size += estimate_emulation_size(*node, plan_);
      }
      arm.blocks.push_back(block);
    }
    return arm.size <= kMaxArmSize ? std::optional(arm) : std::nullopt;
  }

  void try_flatten(Block& header) {
    Block& merge = *as_block(header.merge->operand(0));
    const Node& branch = *header.terminator;
    const auto is_selectable = [&](const Node* phi) {
      return phi->type->component_count > 0 && !phi->has(kNoSimplify);
    };
    const auto is_emulated = [&](const Node* phi) {
      return (phi->type->type_flags & plan_.lowered_types() & kHasWide) != 0;
    };
    if (merge.predecessors.size() != 2 || merge.is_loop_header() ||
        !std::ranges::all_of(merge.phis, is_selectable)) {
      return;
    }
    const std::optional<Arm> taken = find_arm(header, as_block(branch.operand(1)), merge);
    const std::optional<Arm> other = find_arm(header, as_block(branch.operand(2)), merge);
    if (!taken || !other ||
        (taken->size + other->size == 0 && std::ranges::none_of(merge.phis, is_emulated))) {
      return;
    }
    for (const Arm* arm : {&*taken, &*other}) {
      for (Block* block : arm->blocks) {
        block->body.erase_if(
            [](const Node* node) { return is_debug_info(*node, DebugOp::kValue); });
        absorb_block(header, *block);
      }
    }
    const Block* taken_source = taken->blocks.empty() ? &header : taken->blocks.back();
    const size_t taken_slot = merge.predecessors[0] == taken_source ? 0 : 1;
    for (Value phi : merge.phis) {
      module_.set_operands(
          *phi, {branch.operand(0), phi->operand(taken_slot), phi->operand(1 - taken_slot)});
      phi->op = Op::Select;
      phi->is_simplified = false;
      header.body.push_back(phi)->block = &header;
    }
    merge.phis.clear();
    merge.predecessors.clear();
    header.merge = nullptr;
    set_terminator(module_, header, Op::Branch, {&merge});
  }

  void absorb_block(Block& target, Block& source) {
    for (Value node : source.body) target.body.push_back(node)->block = &target;
    is_removed_[source.preorder_index] = true;
    function_.has_stale_analyses = true;
  }

  void merge_block_chains() {
    std::vector<bool> is_named_by_merge(function_.order.size());
    for (const Block* block : function_.blocks) {
      if (block->merge == nullptr) continue;
      for (Value operand : block->merge->operands()) {
        if (operand->op == Op::Label && as_block(operand)->reachable())
          is_named_by_merge[as_block(operand)->preorder_index] = true;
      }
    }
    for (Block* block : function_.order) {
      while (!is_removed(*block) && block->merge == nullptr &&
             block->terminator->op == Op::Branch) {
        Block& next = *as_block(block->terminator->operand(0));
        if (!has_one_entry(next) || is_named_by_merge[next.preorder_index]) break;
        absorb_block(*block, next);
        move_terminator(module_, next, *block);
      }
    }
  }

  Module& module_;
  const LoweringPlan& plan_;
  Function& function_;
  std::vector<bool> is_removed_;  // By preorder index.
};

}  // namespace

void flatten_selections(Context& context, Function& function,
                        FunctionRef<bool(const Block&)> is_eligible) {
  SelectionFlattener(context, function).run(is_eligible);
}

}  // namespace spvlower
