#include "formats/wgsl/statement_tree.hpp"

#include "ir/diagnostics.hpp"

namespace spvlower::wgsl {
namespace {

using enum Statement::Kind;

// WGSL allows 127 levels of braces, but Dawn counts a statement and its block as two.
constexpr uint32_t kMaxScopeDepth = 60;

}  // namespace

StatementTree::StatementTree(const Module& module, const Function& function) : module_(module) {
  add_sequence(scopes_.emplace_back(), function.blocks[0], {});
}

Scope& StatementTree::add_scope(Scope& parent, const Block& opener) {
  if (parent.depth == kMaxScopeDepth) {
    cannot_lower(module_, *opener.terminator,
                 concat("its loops need more than ", kMaxScopeDepth, " levels of WGSL statements"));
  }
  return scopes_.emplace_back(Scope{.parent = &parent, .depth = parent.depth + 1});
}

// Each of the add_ functions returns the block that continues the scope, or null at its end.
void StatementTree::add_sequence(Scope& scope, Block* block, const Exits& exits) {
  while (block != nullptr) {
    block =
        block->is_loop_header() ? add_loop(scope, *block, exits) : add_block(scope, *block, exits);
  }
}

Block* StatementTree::add_jump(Scope& scope, Block& target, const Exits& exits) {
  if (&target == exits.end || !target.reachable()) return nullptr;
  if (&target != exits.break_target && &target != exits.continue_target) return &target;
  scope.statements.push_back({&target == exits.break_target ? kBreak : kContinue});
  return nullptr;
}

Block* StatementTree::add_edge(Scope& scope, Block& from, Block& target, const Exits& exits) {
  if (!target.phis.empty()) scope.statements.push_back({kEdge, &from, &target});
  return add_jump(scope, target, exits);
}

Scope* StatementTree::add_arm(Scope& parent, Block& from, Block& target, const Exits& exits) {
  Scope& arm = add_scope(parent, from);
  arm.case_target = &target;
  add_sequence(arm, add_edge(arm, from, target, exits), exits);
  return &arm;
}

Block* StatementTree::add_block(Scope& scope, Block& block, const Exits& exits) {
  scope.statements.push_back({kInstructions, &block});
  if (block.successors.empty()) {
    scope.statements.push_back({kExit, &block});
    if (exits.loop_body != nullptr) exits.loop_body->has_exit = true;
    return nullptr;
  }
  if (block.merge != nullptr && !block.is_loop_header()) return add_selection(scope, block, exits);
  if (block.successors.size() == 1) return add_edge(scope, block, *block.successors[0].to, exits);
  return add_conditional_exit(scope, block, exits);
}

Block* StatementTree::add_loop(Scope& scope, Block& header, const Exits& exits) {
  Block& merge = *as_block(header.merge->operand(0));
  Block& continue_target = *as_block(header.merge->operand(1));
  Scope& body = add_scope(scope, header);
  body.has_exit = merge.reachable();
  const Exits body_exits{&continue_target, &merge, &continue_target, nullptr, &body};
  add_sequence(body, add_block(body, header, body_exits), body_exits);
  Statement loop{kLoop, &header, nullptr, {&body}};
  if (&continue_target != &header && continue_target.reachable()) {
    Scope& continuing = *loop.scopes.emplace_back(&add_scope(body, header));
    add_sequence(continuing, &continue_target, {.end = &header, .continuing_loop = &header});
  }
  scope.statements.push_back(std::move(loop));
  return add_jump(scope, merge, exits);
}

Block* StatementTree::add_selection(Scope& scope, Block& header, const Exits& exits) {
  Block& merge = *as_block(header.merge->operand(0));
  const Node& branch = *header.terminator;
  Exits inner = exits;
  inner.end = &merge;
  Statement statement{branch.op == Op::Switch ? kSwitch : kIf, &header};
  if (branch.op == Op::Switch) {
    inner.break_target = &merge;
    Scope& cases = add_scope(scope, header);
    for (const Edge& edge : header.successors)
      statement.scopes.push_back(add_arm(cases, header, *edge.to, inner));
  } else if (header.successors.size() == 1) {
    add_sequence(scope, add_edge(scope, header, *header.successors[0].to, inner), inner);
    return add_jump(scope, merge, exits);
  } else {
    for (Value target : branch.operands().subspan(1, 2))
      statement.scopes.push_back(add_arm(scope, header, *as_block(target), inner));
  }
  scope.statements.push_back(std::move(statement));
  return add_jump(scope, merge, exits);
}

// A conditional branch without a selection merge, at least one of whose targets is an exit.
Block* StatementTree::add_conditional_exit(Scope& scope, Block& block, const Exits& exits) {
  if (block.terminator->op != Op::BranchConditional)
    malformed(describe(module_, *block.terminator), ": it has no merge instruction");
  const std::array targets{as_block(block.terminator->operand(1)),
                           as_block(block.terminator->operand(2))};
  if (const auto* back_edge = std::ranges::find(targets, exits.continuing_loop);
      back_edge != targets.end()) {
    scope.statements.push_back({kBreakIf, &block, *back_edge});
    return nullptr;
  }
  const auto* jump = std::ranges::find(targets, exits.break_target);
  if (jump == targets.end()) jump = std::ranges::find(targets, exits.continue_target);
  Statement statement{kIf, &block};
  Exits arm_exits = exits;
  if (jump != targets.end()) arm_exits.end = nullptr;
  Block* remaining = nullptr;
  for (Block* target : targets) {
    if (jump != targets.end() && target != *jump) remaining = target;
    statement.scopes.push_back(remaining == target ? &add_scope(scope, block)
                                                   : add_arm(scope, block, *target, arm_exits));
  }
  scope.statements.push_back(std::move(statement));
  return remaining != nullptr ? add_edge(scope, block, *remaining, exits) : nullptr;
}

}  // namespace spvlower::wgsl
