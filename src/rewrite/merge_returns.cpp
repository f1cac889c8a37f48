#include "rewrite/merge_returns.hpp"

#include <unordered_map>

#include "analysis/construct_tree.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/spill.hpp"

namespace spvlower {
namespace {

bool is_return(const Block* block) {
  return block->terminator->op == Op::Return || block->terminator->op == Op::ReturnValue;
}

// OpUnreachable counts, because it would be invalid once the function is inlined into a continue
// construct.
std::vector<Block*> find_exits(const Function& function, const ConstructTree& tree) {
  std::vector<Block*> exits;
  for (Block* block : function.blocks) {
    if (tree.get_construct(*block) != nullptr &&
        (is_return(block) || block->terminator->op == Op::Unreachable)) {
      exits.push_back(block);
    }
  }
  return exits;
}

// Wraps the body in a loop that runs once. A return breaks out of its innermost loop, and each
// merge block on the way out tests a flag and breaks again.
class ReturnMerger {
 public:
  ReturnMerger(Module& module, Function& function, const ConstructTree& tree)
      : module_(module), function_(function), tree_(tree) {}

  void run(const std::vector<Block*>& exits) {
    std::vector<const Construct*> exit_loops;
    exit_loops.reserve(exits.size());
    for (const Block* exit : exits) {
      exit_loops.push_back(tree_.get_construct(*exit)->loop);
      record_exited_loops(exit_loops.back());
    }
    if (function_.type->op != Op::TypeVoid)
      result_ = add_function_variable(module_, function_, function_.type);
    if (!loops_.empty()) {
      has_returned_ = add_function_variable(module_, function_, module_.bool_type());
      module_.set_operands(*has_returned_, {has_returned_->operand(0), make_bool(false)});
    }
    Block* latch = insert_block_after(module_, *function_.blocks.back());
    end_ = insert_block_after(module_, *latch);
    for (const Construct* loop : loops_) {
      Block& merge = *loop->get_merge_block();
      if (merge.is_loop_header()) split_loop_header(module_, merge);
    }
    for (size_t index = 0; index < exits.size(); ++index)
      replace_with_break(*exits[index], exit_loops[index]);
    for (const Construct* loop : loops_) add_flag_test(*loop);
    wrap_in_loop(*latch);
    update_control_flow(module_, function_);
    // No execution takes a new edge and then reaches a use whose definition it bypassed.
    repair_dominance(module_, function_);
  }

 private:
  Value make_bool(bool value) { return module_.constant(module_.bool_type(), value ? 1 : 0); }

  void record_exited_loops(const Construct* loop) {
    for (; loop != nullptr && !std::exchange(is_exited_[loop->header], true);
         loop = loop->parent->loop) {
      loops_.push_back(loop);
    }
  }

  Block* get_break_target(const Construct* loop) const {
    return loop != nullptr ? loop->get_merge_block() : end_;
  }

  void replace_with_break(Block& exit, const Construct* loop) {
    if (exit.terminator->op == Op::ReturnValue)
      append_store(module_, exit, result_, exit.terminator->operand(0));
    if (loop != nullptr) append_store(module_, exit, has_returned_, make_bool(true));
    set_terminator(module_, exit, Op::Branch, {get_break_target(loop)});
  }

  void add_flag_test(const Construct& loop) {
    Block& merge = *loop.get_merge_block();
    Block* rest = split_block(module_, merge, 0);
    set_terminator(
        module_, merge, Op::BranchConditional,
        {append_load(module_, merge, has_returned_), get_break_target(loop.parent->loop), rest});
  }

  void wrap_in_loop(Block& latch) {
    Block* header = split_block(module_, *function_.blocks[0], 0);
    split_block(module_, *header, 0);
    set_merge(module_, *header, Op::LoopMerge, {end_, &latch, module_.literal(0)});
    set_terminator(module_, latch, Op::Branch, {header});
    if (result_ == nullptr) return set_terminator(module_, *end_, Op::Return, {});
    set_terminator(module_, *end_, Op::ReturnValue, {append_load(module_, *end_, result_)});
  }

  Module& module_;
  Function& function_;
  const ConstructTree& tree_;
  Value result_ = nullptr;
  Value has_returned_ = nullptr;
  Block* end_ = nullptr;
  std::vector<const Construct*> loops_;  // Those that contain a return.
  std::unordered_map<const Block*, bool> is_exited_;
};

}  // namespace

Block* merge_returns(Module& module, Function& function) {
  const ConstructTree tree(function);
  const std::vector<Block*> exits = find_exits(function, tree);
  const auto is_nested = [&](const Block* exit) {
    return tree.get_construct(*exit)->kind != Construct::Kind::kFunction;
  };
  if (exits.size() > 1 || std::ranges::any_of(exits, is_nested))
    ReturnMerger(module, function, tree).run(exits);
  const auto found = std::ranges::find_if(function.order, is_return);
  return found != function.order.end() ? *found : nullptr;
}

}  // namespace spvlower
