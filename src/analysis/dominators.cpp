#include "analysis/dominators.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace spvlower {
namespace {

// Also leaves each block's index in the result in its preorder_index.
std::vector<Block*> compute_reverse_postorder(Block* entry) {
  std::vector<Block*> order;
  std::vector<std::pair<Block*, size_t>> stack{{entry, entry->terminator->operand_count}};
  entry->preorder_index = 0;
  while (!stack.empty()) {
    auto& [block, operands_left] = stack.back();
    if (operands_left == 0) {
      order.push_back(block);
      stack.pop_back();
      continue;
    }
    Value operand = block->terminator->operand(--operands_left);
    if (operand->op == Op::Label && !as_block(operand)->reachable()) {
      as_block(operand)->preorder_index = 0;
      stack.emplace_back(as_block(operand), as_block(operand)->terminator->operand_count);
    }
  }
  std::reverse(order.begin(), order.end());
  for (uint32_t index = 0; index < order.size(); ++index) order[index]->preorder_index = index;
  return order;
}

// Structured control flow is reducible, so back edges change no dominator and one pass is enough;
// the verifier rejects any other graph. Skew-binary jump pointers keep each walk up the tree
// logarithmic, which matters when thousands of blocks in a chain branch to one exit.
void find_immediate_dominators(const std::vector<Block*>& order) {
  std::vector<Block*> jumps(order.size(), order[0]);
  const auto jump = [&](const Block* block) { return jumps[block->preorder_index]; };
  const auto find_common_dominator = [&](Block* a, Block* b) {
    if (a->dominator_depth < b->dominator_depth) std::swap(a, b);
    while (a->dominator_depth > b->dominator_depth) {
      a = jump(a)->dominator_depth >= b->dominator_depth ? jump(a) : a->dominator;
    }
    while (a != b) {
      const bool far = jump(a) != jump(b);
      a = far ? jump(a) : a->dominator;
      b = far ? jump(b) : b->dominator;
    }
    return a;
  };
  for (Block* block : std::span(order).subspan(1)) {
    Block* parent = nullptr;
    for (Block* from : block->predecessors) {
      if (from->preorder_index >= block->preorder_index) continue;
      parent = parent == nullptr ? from : find_common_dominator(parent, from);
    }
    block->dominator = parent;
    block->dominator_depth = parent->dominator_depth + 1;
    const Block* first = jump(parent);
    const bool even = parent->dominator_depth - first->dominator_depth ==
                      first->dominator_depth - jump(first)->dominator_depth;
    jumps[block->preorder_index] = even ? jump(first) : parent;
  }
}

Block* find_enclosing_loop(const Block& block) {
  Block* loop = block.dominator == nullptr ? nullptr : block.dominator->loop;
  return loop != nullptr && loop->merge->operand(0) == &block ? loop->dominator->loop : loop;
}

void reset_analysis(Block& block, uint32_t layout_index) {
  block.predecessors.clear();
  block.unreachable_predecessors.clear();
  block.successors.clear();
  block.dominator = block.loop = nullptr;
  block.dominator_depth = 0;
  block.layout_index = layout_index;
  block.preorder_index = Block::kUnreachable;
}

void link_successors(Block& block) {
  for (Value operand : block.terminator->operands()) {
    if (operand->op != Op::Label) continue;
    Block* to = as_block(operand);
    auto& sources = block.reachable() ? to->predecessors : to->unreachable_predecessors;
    if (!sources.empty() && sources.back() == &block) continue;
    if (block.reachable()) block.successors.push_back({to, static_cast<uint32_t>(sources.size())});
    sources.push_back(&block);
  }
}

}  // namespace

void analyze_control_flow(Function& function) {
  for (uint32_t index = 0; index < function.blocks.size(); ++index)
    reset_analysis(*function.blocks[index], index);
  function.has_stale_analyses = false;
  const std::vector<Block*> order = compute_reverse_postorder(function.blocks[0]);
  for (Block* block : function.blocks) link_successors(*block);
  find_immediate_dominators(order);

  // Number the tree in preorder, with the children of a block in reverse postorder.
  std::vector<uint32_t> size(order.size(), 1);
  for (size_t index = order.size() - 1; index > 0; --index)
    size[order[index]->dominator->preorder_index] += size[index];
  function.order.resize(order.size());
  for (size_t index = 0; index < order.size(); ++index) {
    Block* block = order[index];
    if (index > 0) {
      block->preorder_index = block->dominator->last_dominated + 1;
      block->dominator->last_dominated += size[index];
    }
    block->last_dominated = block->preorder_index;
    function.order[block->preorder_index] = block;
    block->loop = block->is_loop_header() && index > 0 ? block : find_enclosing_loop(*block);
  }
}

}  // namespace spvlower
