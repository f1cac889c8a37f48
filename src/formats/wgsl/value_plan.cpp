#include "formats/wgsl/value_plan.hpp"

#include "formats/wgsl/expressions.hpp"
#include "ir/op_table.hpp"

namespace spvlower::wgsl {
namespace {

// Deeper expressions are hard to read, long before they reach an implementation's limit.
constexpr uint8_t kMaxExpressionDepth = 4;

Scope* find_common_scope(Scope* a, Scope* b) {
  if (a == nullptr) return b;
  while (a != b) (a->depth >= b->depth ? a : b) = (a->depth >= b->depth ? a : b)->parent;
  return a;
}

bool is_phi_of(const Node* value, const Block& block) {
  return value->op == Op::Phi && value->block == &block;
}

bool has_side_effect(const Node& instruction) {
  if (instruction.op == Op::FunctionCall) return !instruction.operand(0)->has(kInvariant);
  if (instruction.op == Op::Load) return is_workgroup_uniform_load(instruction);
  return !get_op_info(instruction.op).is_pure() && !is_reference(instruction);
}

}  // namespace

bool is_reference(const Node& instruction) {
  return (instruction.type->type_flags & kHasHandle) != 0;
}

uint32_t get_phi_slot(const Block& from, const Block& target) {
  return std::ranges::find(from.successors, &target, &Edge::to)->slot;
}

void ValuePlan::add_function(const Function& function, Scope& root) {
  visit_scope(root);
  for (const Block* block : function.order) select_bindings(*block);
}

void ValuePlan::add_use(const Node* value, Scope& scope, const Node* user) {
  // A reference's indexes are evaluated again at each of its uses.
  for (; value->block != nullptr && value->op != Op::Variable && is_reference(*value);
       value = value->operand(0)) {
    if (value->operand_count == 0) return;
    for (const Node* index : value->operands().subspan(1)) add_use(index, scope, user);
  }
  if (value->block == nullptr) return;
  ValueState& state = values_[value];
  ++state.use_count;
  state.user = user;
  state.common_scope = find_common_scope(state.common_scope, &scope);
}

void ValuePlan::add_operand_uses(const Node& instruction, Scope& scope) {
  const Node* user = repeats_operands(instruction) ? nullptr : &instruction;
  for (const Node* operand : instruction.operands()) add_use(operand, scope, user);
}

// The phis are assigned one after another, so an operand must not read another of them by then.
void ValuePlan::visit_edge(Scope& scope, const Block& from, const Block& target, bool may_inline) {
  const uint32_t slot = get_phi_slot(from, target);
  for (const Node* phi : target.phis) {
    const Node* operand = phi->operand(slot);
    values_[phi].common_scope = find_common_scope(values_[phi].common_scope, &scope);
    if (operand != phi && is_phi_of(operand, target))
      values_[operand].binding = Binding::kCopiedPhi;
    const auto is_safe = [&](const Node* input) { return input == phi || input->block == nullptr; };
    const bool is_independent = !target.is_loop_header() || target.phis.size() == 1 ||
                                std::ranges::all_of(operand->operands(), is_safe);
    add_use(operand, scope, may_inline && is_independent ? from.terminator : nullptr);
  }
}

void ValuePlan::visit_scope(Scope& scope) {
  using enum Statement::Kind;
  const auto define = [&](const Node* value) {
    ValueState& state = values_[value];
    state.definition_scope = &scope;
    state.common_scope = find_common_scope(state.common_scope, &scope);
  };
  for (const Statement& statement : scope.statements) {
    const Block* block = statement.block;
    if (statement.kind == kInstructions) {
      std::ranges::for_each(block->phis, define);
      for (const Node* instruction : block->body) {
        if (is_reference(*instruction) || is_debug_info(*instruction)) continue;
        add_operand_uses(*instruction, scope);
        define(instruction);
      }
    } else if (statement.kind == kEdge) {
      visit_edge(scope, *block, *statement.target, block->successors.size() == 1);
    } else if (statement.kind == kBreakIf) {
      // `break if` comes last, so the header's phis are assigned even when the loop ends.
      for (const Edge& edge : block->successors) visit_edge(scope, *block, *edge.to, false);
      for (const Node* phi : statement.target->phis) values_[phi].binding = Binding::kCopiedPhi;
      add_use(block->terminator->operand(0), scope, block->terminator);
    } else if (statement.kind == kIf || statement.kind == kSwitch || statement.kind == kExit) {
      add_operand_uses(*block->terminator, scope);
    }
    for (Scope* inner : statement.scopes) visit_scope(*inner);
  }
}

bool ValuePlan::can_inline(const Node& value, uint32_t epoch) const {
  const ValueState state = values_.get(&value);
  // A copy is how a pass asks for a run-time value, and an insertion is two statements.
  if (state.use_count != 1 || state.user == nullptr || state.user->block != value.block ||
      value.op == Op::CopyObject || value.op == Op::CompositeInsert || !value.name().empty() ||
      has_side_effect(value)) {
    return false;
  }
  // Inlined, it would be a constant expression, whose errors are fatal in WGSL.
  if (value.op != Op::Load && value.op != Op::FunctionCall &&
      std::ranges::all_of(value.operands(),
                          [](Value operand) { return operand->block == nullptr; })) {
    return false;
  }
  const ValueState user = values_.get(state.user);
  const bool reads_memory = value.op == Op::Load && !value.operand(0)->has(kInvariant);
  return user.depth < kMaxExpressionDepth && (!reads_memory || user.epoch == epoch);
}

void ValuePlan::select_bindings(const Block& block) {
  uint32_t epoch = 0;
  for (size_t index = block.body.size(); index-- > 0;) {
    const Node& value = *block.body[index];
    if (is_reference(value) || is_debug_info(value)) continue;
    if (has_side_effect(value)) ++epoch;
    const bool is_inlined = can_inline(value, epoch);
    ValueState& state = values_[&value];
    state.epoch = is_inlined ? values_.get(state.user).epoch : epoch;
    if (is_inlined) {
      state.binding = Binding::kInline;
      state.depth = static_cast<uint8_t>(values_.get(state.user).depth + 1);
    } else if (state.common_scope != state.definition_scope) {
      state.binding = Binding::kVariable;
      state.common_scope->variables.push_back(&value);
    }
  }
  for (const Node* phi : block.phis) {
    ValueState& state = values_[phi];
    if (state.binding == Binding::kLet) state.binding = Binding::kVariable;
    state.common_scope->variables.push_back(phi);
  }
}

}  // namespace spvlower::wgsl
