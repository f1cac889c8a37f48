#include <utility>

#include "passes/optimize/promotable.hpp"
#include "passes/passes.hpp"
#include "rewrite/builder.hpp"

namespace spvlower {
namespace {

// Optimistic, so that it resolves cycles of phis: each starts undefined and takes the
// unique value that reaches it, or itself if several do.
void remove_redundant_phis(Function& function) {
  constexpr int kMaxRounds = 8;
  SmallVector<Value, 128> phis;
  for (const Block* block : function.order) {
    for (Value phi : block->phis) phis.push_back(phi)->scratch = nullptr;
  }
  bool changed = !phis.empty();
  for (int round = 0; changed && round < kMaxRounds; ++round) {
    changed = false;
    for (Value phi : phis) {
      Value unique_value = phi->has(kNoSimplify | kNonUniform) ? phi : nullptr;
      for (Value operand : phi->operands()) {
        Value value = operand->op == Op::Phi ? operand->scratch : operand;
        if (value == nullptr || value == unique_value || operand == phi) continue;
        unique_value = unique_value == nullptr ? value : phi;
      }
      changed |= std::exchange(phi->scratch, unique_value) != unique_value;
    }
  }
  if (changed) return;
  for (Value phi : phis) {
    if (phi->scratch != phi) phi->replacement = phi->scratch;
  }
}

class DeadCodeEliminator {
 public:
  explicit DeadCodeEliminator(Module& module) : module_(module), states_(module.node_count()) {}

  void run() {
    for (Function* function : module_.functions) states_[function->index] = State::kSkipped;
    for (const auto* list : {&module_.entry_points, &module_.globals}) {
      for (Value node : *list) {
        for (Value operand : node->operands()) mark(operand);
      }
    }
    for (Function* function : module_.functions) {
      if (function->find_decoration(Decoration::LinkageAttributes) != nullptr) mark(function);
    }
    process_worklist();
    while (!functions_.empty()) {
      Function& function = *functions_.back();
      functions_.pop_back();
      process_function(function);
    }
    std::erase_if(module_.functions, [&](Function* function) { return !is_live(function); });
  }

 private:
  // Not a character type, whose stores could alias any other memory.
  enum class State : uint16_t { kUnvisited, kSkipped, kLive };

  bool is_live(const Node* node) const { return states_[node->index] == State::kLive; }

  bool has_effect(const Node& instruction) const {
    if (instruction.op == Op::Load) return module_.has_volatile || is_volatile_access(instruction);
    if (!get_op_info(instruction.op).has_effect(kWritesMemory)) return false;
    return !can_value_number(instruction) && !is_debug_info(instruction);
  }

  SPVLOWER_INLINE void mark(Value node) {
    reachable_type_flags_ |= node->type->reachable_type_flags;
    if (std::exchange(states_[node->index], State::kLive) == State::kSkipped)
      worklist_.push_back(node);
  }

  SPVLOWER_INLINE void mark_operands(Node& node) {
    for (Value& operand : node.operands()) {
      if (operand->replacement != nullptr) {
        operand = resolve_replacement(operand);
        node.is_simplified = false;
      }
      mark(operand);
    }
  }

  // Users come before their operands in a backward walk, except for phis in loop headers.
  SPVLOWER_INLINE void visit_backward(Operands instructions, bool may_have_effects) {
    for (size_t index = instructions.size(); index-- > 0;) {
      Value node = instructions[index];
      if (!is_live(node)) {
        if (!may_have_effects || !has_effect(*node)) {
          states_[node->index] = State::kSkipped;
          skipped_.push_back(node);
          continue;
        }
        mark(node);
      }
      mark_operands(*node);
    }
  }

  void process_worklist() {
    while (!worklist_.empty()) {
      Value node = worklist_.back();
      worklist_.pop_back();
      if (node->op == Op::Function) {
        functions_.push_back(as_function(node));
      } else {
        mark_operands(*node);
      }
    }
  }

  // A debug record is live if every value that it describes is.
  bool mark_record_if_live(Node& record) {
    for (Value& operand : record.operands()) {
      operand = resolve_replacement(operand);
      if ((operand->block != nullptr || operand->op == Op::Function) && !is_live(operand))
        return false;
    }
    for (Value operand : record.operands())
      reachable_type_flags_ |= operand->type->reachable_type_flags;
    states_[record.index] = State::kLive;
    return true;
  }

  void process_function(Function& function) {
    remove_redundant_phis(function);
    reachable_type_flags_ = function.signature()->reachable_type_flags;
    for (Value parameter : function.parameters) mark(parameter);
    for (size_t preorder_index = function.order.size(); preorder_index-- > 0;) {
      const Block& block = *function.order[preorder_index];
      mark_operands(*block.terminator);
      visit_backward(block.body, true);
      visit_backward(block.phis, false);
    }
    visit_backward(function.variables, false);
    process_worklist();
    const auto is_dead = [&](Value node) {
      return !is_live(node) && !(is_debug_info(*node) && mark_record_if_live(*node));
    };
    function.variables.erase_if(is_dead);
    for (Block* last_block = nullptr; !skipped_.empty(); skipped_.pop_back()) {
      const Node* node = skipped_.back();
      if (node->block == last_block || is_live(node)) continue;
      last_block = node->block;
      last_block->phis.erase_if(is_dead);
      last_block->body.erase_if(is_dead);
    }
    function.reachable_type_flags = reachable_type_flags_;
  }

  Module& module_;
  std::vector<State> states_;
  SmallVector<Value, 64> worklist_;  // Marked live after the backward walk skipped them.
  SmallVector<Value, 256> skipped_;
  SmallVector<Function*> functions_;
  TypeFlags reachable_type_flags_ = 0;
};

}  // namespace

bool eliminate_dead_code(Context& context) {
  DeadCodeEliminator(context.module).run();
  // A helper function that was removed is built again if a later pass needs it.
  std::erase_if(context.helpers, [&](const auto& helper) {
    return helper.second.function != nullptr &&
           std::ranges::count(context.module.functions, helper.second.function) == 0;
  });
  return true;
}

}  // namespace spvlower
