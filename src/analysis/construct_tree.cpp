#include "analysis/construct_tree.hpp"

namespace spvlower {
namespace {

bool is_structured_exit(const Construct& construct, const Block* target) {
  const auto ends_at_target = [&](const Construct* enclosing) {
    return enclosing != nullptr && enclosing->get_merge_block() == target;
  };
  if (construct.header == nullptr) return false;
  if (ends_at_target(&construct) || ends_at_target(construct.enclosing_switch)) return true;
  const Construct* loop = construct.loop;
  return loop != nullptr &&
         (ends_at_target(loop) || target == loop->get_continue_target() || target == loop->header);
}

}  // namespace

// A header assigns its merge block and continue target before any branch inside it reaches them.
ConstructTree::ConstructTree(const Function& function)
    : outer_(function.blocks.size()), inner_(function.blocks.size()) {
  outer_[0] = &root_;
  for (Block* block : function.order) visit(*block);
  for (Block* block : function.blocks) {
    if (!block->reachable() && outer_[block->layout_index] != nullptr) visit(*block);
  }
}

void ConstructTree::visit(Block& block) {
  using enum Construct::Kind;
  const Construct* construct = outer_[block.layout_index];
  if (block.merge != nullptr) {
    add_edge(block, construct, *as_block(block.merge->operand(0)));
    const bool is_switch = block.terminator->op == Op::Switch;
    construct = add_construct(block.is_loop_header() ? kLoop
                              : is_switch            ? kSwitch
                                                     : kSelection,
                              construct, block);
    if (block.is_loop_header() && construct->get_continue_target() != &block) {
      add_edge(block, add_construct(kContinue, construct, block),
               *construct->get_continue_target());
    }
  }
  inner_[block.layout_index] = construct;
  for (Value operand : block.terminator->operands()) {
    if (operand->op == Op::Label) add_edge(block, construct, *as_block(operand));
  }
}

const Construct* ConstructTree::add_construct(Construct::Kind kind, const Construct* parent,
                                              Block& header) {
  Construct& construct = constructs_.emplace_back(*parent);
  construct.kind = kind;
  construct.parent = parent;
  construct.header = &header;
  construct.is_in_continue |= kind == Construct::Kind::kContinue;
  if (kind == Construct::Kind::kSwitch) construct.enclosing_switch = &construct;
  if (kind == Construct::Kind::kLoop) {
    construct.loop = &construct;
    construct.enclosing_switch = nullptr;
  }
  return &construct;
}

void ConstructTree::add_edge(const Block& from, const Construct* construct, const Block& to) {
  const Construct*& assigned = outer_[to.layout_index];
  if (assigned == nullptr) assigned = construct;
  if (assigned != construct && from.reachable() && unstructured_block_ == nullptr &&
      !is_structured_exit(*construct, &to)) {
    unstructured_block_ = &from;
  }
}

}  // namespace spvlower
