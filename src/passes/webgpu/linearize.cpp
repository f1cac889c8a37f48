#include "passes/webgpu/linearize.hpp"

#include <unordered_map>

#include "analysis/construct_tree.hpp"
#include "passes/webgpu/barriers.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/spill.hpp"

namespace spvlower {
namespace {

using Headers = std::unordered_set<const Block*>;

bool is_selected(const Headers& headers, const Construct* construct) {
  return headers.contains(construct->header);
}

// The construct that a branch to `block` arrives in.
const Construct* get_outer_construct(const ConstructTree& tree, const Block& block) {
  const Construct* construct = tree.get_construct(block);
  return block.merge != nullptr ? construct->parent : construct;
}

// A break or continue cannot leave a region, so what lies between it and its construct is selected.
void select_exited_constructs(const Function& function, const ConstructTree& tree,
                              Headers& headers) {
  for (const Block* block : function.order) {
    const Construct* innermost = tree.get_construct(*block);
    for (const Construct* exited : {innermost->enclosing_switch, innermost->loop}) {
      if (exited == nullptr || !is_selected(headers, exited)) continue;
      const auto is_exit = [&](const Edge& edge) {
        return std::ranges::contains(exited->header->merge->operands(), edge.to);
      };
      if (std::ranges::none_of(block->successors, is_exit)) continue;
      for (const Construct* inner = innermost; inner != exited; inner = inner->parent)
        headers.insert(inner->header);
    }
  }
}

// Gives each selected loop a preheader, and each barrier a block of its own.
void split_blocks_for_regions(Module& module, Function& function, Headers& headers) {
  const ConstructTree tree(function);
  for (size_t count = 0; count != headers.size();) {
    count = headers.size();
    select_exited_constructs(function, tree, headers);
  }
  for (Block* block : function.order) {
    if (block->is_loop_header() && headers.erase(block) != 0)
      headers.insert(split_loop_header(module, *block));
  }
  update_control_flow(module, function);

  const ConstructTree updated(function);
  for (Block* block : function.order) {
    const bool is_selected_loop = block->is_loop_header() && headers.contains(block);
    if (!is_selected_loop && !is_selected(headers, get_outer_construct(updated, *block))) continue;
    for (size_t index = block->body.size(); index-- > 0;) {
      if (!is_control_barrier(*block->body[index])) continue;
      Block* rest = split_block(module, *block, index + 1);
      split_block(module, *block, index);
      if (rest->merge != nullptr && headers.erase(block) != 0) headers.insert(rest);
    }
  }
  update_control_flow(module, function);
}

class Linearizer {
 public:
  Linearizer(Module& module, Function& function, const Headers& headers)
      : module_(module), function_(function), headers_(headers), tree_(function) {}

  std::vector<Block*> run() {
    std::vector<Block*> roots;
    for (Block* block : function_.order) {
      const Construct* outer = get_outer_construct(tree_, *block);
      if (is_selected(headers_, outer)) {
        members_[outer->header][outer->kind == Construct::Kind::kContinue].push_back(block);
      } else if (headers_.contains(block)) {
        roots.push_back(block);
      }
    }
    // All are planned before any is edited, as editing invalidates the tree.
    std::vector<Sequence> sequences;
    sequences.reserve(roots.size());
    for (Block* root : roots) sequences.push_back(plan_sequence(*root));
    for (const Sequence& sequence : sequences) {
      for (const Step& step : sequence.steps) demote_phis(module_, *step.block);
      demote_phis(module_, *sequence.merge);
    }
    for (const Sequence& sequence : sequences) emit_sequence(sequence);
    update_control_flow(module_, function_);
    repair_dominance(module_, function_);
    return std::move(latches_);
  }

 private:
  struct Step {
    enum class Kind : uint8_t { kRegion, kBarrier, kLoopStart, kLoopEnd, kExit };

    Kind kind;
    Block* block;           // A region's first, a loop's header, or an exit's target.
    Block* last = nullptr;  // Of a region: the block whose terminator leaves it, if any does.
  };
  using enum Step::Kind;

  struct Sequence {
    Block* entry;  // Runs unconditionally, and its terminator enters the sequence.
    Block* merge;
    std::vector<Step> steps;
  };

  static bool is_barrier_block(const Block& block) {
    return block.body.size() == 1 && has_barrier(&block) && block.merge == nullptr;
  }

  // The constructs that are not selected stay whole within a region, and so do chains of blocks.
  Block* find_region_end(Block* block) {
    while (true) {
      Block* next = nullptr;
      if (block->merge != nullptr && !headers_.contains(block)) {
        next = as_block(block->merge->operand(0));
        if (!next->reachable()) return nullptr;
      } else if (block->terminator->op == Op::Branch && block->merge == nullptr) {
        next = block->successors[0].to;
        if (next->predecessors.size() != 1 || next->is_loop_header() || is_barrier_block(*next) ||
            get_outer_construct(tree_, *next) != tree_.get_construct(*block)) {
          return block;
        }
      } else {
        return block->successors.empty() ? nullptr : block;
      }
      continued_.insert(block = next);
    }
  }

  Sequence plan_sequence(Block& root) {
    Sequence sequence{root.is_loop_header() ? root.dominator : &root,
                      as_block(root.merge->operand(0))};
    std::vector<std::pair<Block*, bool>> pending{{&root, false}};
    while (!pending.empty()) {
      const auto [block, is_loop_end] = pending.back();
      pending.pop_back();
      if (is_loop_end) {
        sequence.steps.push_back({kLoopEnd, block});
        continue;
      }
      if (block->is_loop_header() && headers_.contains(block) && block->predecessors.size() > 1) {
        sequence.steps.push_back({kLoopStart, block});
        pending.emplace_back(block, true);
      }
      if (is_barrier_block(*block)) {
        sequence.steps.push_back({kBarrier, block});
      } else if (block != sequence.entry && !continued_.contains(block)) {
        sequence.steps.push_back({kRegion, block, find_region_end(block)});
      }
      if (!headers_.contains(block)) continue;
      const auto& [body, continuing] = members_[block];
      for (const auto* list : {&continuing, &body}) {
        for (size_t index = list->size(); index-- > 0;) pending.emplace_back((*list)[index], false);
      }
    }
    add_exits(sequence);
    return sequence;
  }

  // The breaks and continues that leave the whole sequence are taken at its end.
  static void add_exits(Sequence& sequence) {
    std::unordered_set<const Block*> known{sequence.merge};
    std::vector<Block*> lasts{sequence.entry};
    for (const Step& step : sequence.steps) {
      known.insert(step.block);
      if (step.last != nullptr) lasts.push_back(step.last);
    }
    for (const Block* last : lasts) {
      for (const Edge& edge : last->successors) {
        if (known.insert(edge.to).second) sequence.steps.push_back({kExit, edge.to});
      }
    }
  }

  Value get_label(const Block* target) {
    while (barrier_successors_.contains(target)) target = barrier_successors_[target];
    return module_.u32(labels_.try_emplace(target, labels_.size()).first->second);
  }

  Block& add_block() { return *insert_block_after(module_, *function_.blocks.back()); }

  Value append_is_next(Block& block, const Block* target) {
    return append_to_block(module_, block, Op::IEqual, module_.bool_type(),
                           {append_load(module_, block, next_), get_label(target)});
  }

  // Turns the block's branch into an assignment of `next`, followed by a branch to `end`.
  void end_region(Block& last, Block& end) {
    Node& branch = *last.terminator;
    last.merge = nullptr;
    if (branch.op != Op::Switch) {
      Value label = get_label(as_block(branch.operand(branch.op == Op::Branch ? 0 : 1)));
      if (branch.op == Op::BranchConditional) {
        label = append_to_block(module_, last, Op::Select, label->type,
                                {branch.operand(0), label, get_label(as_block(branch.operand(2)))});
      }
      append_store(module_, last, next_, label);
      return set_terminator(module_, last, Op::Branch, {&end});
    }
    Block& merge = add_block();
    std::unordered_map<const Node*, Block*> cases;
    Values operands(branch.operands());
    for (Value& operand : operands) {
      if (operand->op != Op::Label) continue;
      Block*& replacement = cases[operand];
      if (replacement == nullptr) {
        append_store(module_, *(replacement = &add_block()), next_, get_label(as_block(operand)));
        set_terminator(module_, *replacement, Op::Branch, {&merge});
      }
      operand = replacement;
    }
    set_merge(module_, last, Op::SelectionMerge, {&merge, module_.literal(0)});
    set_terminator(module_, last, Op::Switch, operands);
    set_terminator(module_, merge, Op::Branch, {&end});
  }

  void emit_sequence(const Sequence& sequence) {
    next_ = add_function_variable(module_, function_, module_.uint_type());
    module_.set_name(*next_, "next_region");
    labels_.clear();
    for (const Step& step : sequence.steps) {
      if (step.kind == kBarrier) barrier_successors_[step.block] = step.block->successors[0].to;
    }
    Block* current = &add_block();
    end_region(*sequence.entry, *current);
    std::vector<Block*> loop_headers;
    for (const Step& step : sequence.steps) {
      Block& following = add_block();
      if (step.kind == kBarrier) {
        set_terminator(module_, *current, Op::Branch, {step.block});
        set_terminator(module_, *step.block, Op::Branch, {&following});
      } else if (step.kind == kLoopStart) {
        Block& header = *loop_headers.emplace_back(&add_block());
        set_terminator(module_, *current, Op::Branch, {&header});
        set_terminator(module_, header, Op::Branch, {&following});
      } else if (step.kind == kLoopEnd) {
        Block& latch = *latches_.emplace_back(&add_block());
        set_terminator(module_, *current, Op::Branch, {&latch});
        set_merge(module_, *loop_headers.back(), Op::LoopMerge,
                  {&following, &latch, module_.literal(0)});
        set_terminator(module_, latch, Op::BranchConditional,
                       {append_is_next(latch, step.block), loop_headers.back(), &following});
        loop_headers.pop_back();
      } else {
        set_merge(module_, *current, Op::SelectionMerge, {&following, module_.literal(0)});
        set_terminator(module_, *current, Op::BranchConditional,
                       {append_is_next(*current, step.block), step.block, &following});
        if (step.last != nullptr) end_region(*step.last, following);
      }
      current = &following;
    }
    set_terminator(module_, *current, Op::Branch, {sequence.merge});
  }

  Module& module_;
  Function& function_;
  const Headers& headers_;
  const ConstructTree tree_;
  // By selected header: the blocks directly in its construct, and in its continue construct.
  std::unordered_map<const Block*, std::array<std::vector<Block*>, 2>> members_;
  std::unordered_set<const Block*> continued_;  // The blocks that do not start their region.
  std::unordered_map<const Block*, const Block*> barrier_successors_;
  std::unordered_map<const Block*, uint32_t> labels_;
  Value next_ = nullptr;
  std::vector<Block*> latches_;
};

}  // namespace

std::vector<Block*> linearize_constructs(Module& module, Function& function, Headers headers) {
  split_blocks_for_regions(module, function, headers);
  return Linearizer(module, function, headers).run();
}

}  // namespace spvlower
