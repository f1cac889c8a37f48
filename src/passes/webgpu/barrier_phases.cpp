#include "passes/webgpu/barrier_phases.hpp"

#include <unordered_map>

#include "analysis/call_graph.hpp"
#include "analysis/construct_tree.hpp"
#include "ir/entry_point.hpp"
#include "passes/edits.hpp"
#include "passes/webgpu/barriers.hpp"
#include "passes/webgpu/variable_uses.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/inliner.hpp"
#include "rewrite/spill.hpp"

namespace spvlower {
namespace {

bool has_only_unconditional_barriers(const Function& function) {
  const ConstructTree tree(function);
  const Block* last = function.blocks[0];
  for (const Block* block : function.order) {
    if (!has_barrier(block)) continue;
    const Construct* construct = tree.get_construct(*block);
    if (block->merge != nullptr && !block->is_loop_header()) construct = construct->parent;
    if (construct->kind != Construct::Kind::kFunction) return false;
    last = block;
  }
  return std::ranges::all_of(function.order, [&](const Block* block) {
    return !block->successors.empty() || last->dominates(block);
  });
}

class PhaseSplitter {
 public:
  PhaseSplitter(Module& module, Function& function, uint32_t slot_count)
      : module_(module), function_(function), slot_count_(slot_count) {}

  BarrierPhases run() {
    std::vector<Value> state = find_written_private_variables(module_);
    for (Value variable : function_.variables) {
      if (variable->operand_count > 1) initialize_with_store(module_, *variable);
    }
    phases_.phase = add_private_variable(module_.uint_type(), "phase");
    phases_.slot = add_private_variable(module_.uint_type(), "slot");
    cut_at_barriers();
    repair_dominance(module_, function_);
    state.append_range(find_variables_of_several_phases());
    for (Value variable : state) save_between_phases(variable);
    return phases_;
  }

 private:
  Value add_private_variable(Type* type, std::string_view name) {
    return add_global_variable(module_, ExecutionModel::GLCompute, StorageClass::Private, type,
                               name);
  }

  // Each phase becomes a case of a switch, and starts with a block that holds nothing else.
  void cut_at_barriers() {
    Block& entry = *function_.blocks[0];
    const std::vector<Block*> blocks(std::from_range, function_.order);
    for (Block* block : blocks) {
      if (block == &entry)
        block = split_block(module_, *starts_.emplace_back(split_block(module_, entry, 0)), 0);
      while (true) {
        const auto barrier = std::ranges::find(block->body, Op::ControlBarrier, &Node::op);
        if (barrier == block->body.end()) break;
        phases_.barriers.push_back(*barrier);
        starts_.push_back(
            split_block(module_, *block, static_cast<size_t>(barrier - block->body.begin()) + 1));
        block->body.pop_back();
        set_terminator(module_, *ends_.emplace_back(block), Op::Return, {});
        block = split_block(module_, *starts_.back(), 0);
      }
    }
    Block* merge = insert_block_after(module_, *function_.blocks.back());
    set_terminator(module_, *merge, Op::Unreachable, {});
    Values operands{append_load(module_, entry, phases_.phase), starts_[0]};
    for (uint32_t phase = 1; phase < starts_.size(); ++phase)
      operands.append(Operands{module_.literal(phase), starts_[phase]});
    set_merge(module_, entry, Op::SelectionMerge, {merge, module_.literal(0)});
    set_terminator(module_, entry, Op::Switch, operands);
    update_control_flow(module_, function_);
  }

  std::vector<Value> find_variables_of_several_phases() const {
    std::vector<Value> variables;
    std::unordered_map<Value, const Block*> first_phases;  // Null once the variable is listed.
    const Block* start = nullptr;
    for (const Block* block : function_.order) {
      if (block->dominator == function_.blocks[0]) start = block;
      block->for_each_instruction([&](Value instruction) {
        for (Value operand : instruction->operands()) {
          if (operand->op != Op::Variable || operand->block == nullptr) continue;
          const Block*& first = first_phases.try_emplace(operand, start).first->second;
          if (first == start || first == nullptr) continue;
          variables.push_back(operand);
          first = nullptr;
        }
      });
    }
    return variables;
  }

  void save_between_phases(Value variable) {
    Type* type = variable->type->element;
    Value saved = add_private_variable(module_.array_type(type, slot_count_), "saved");
    const auto append_element = [&](Block& block) {
      return append_to_block(module_, block, Op::AccessChain,
                             module_.pointer_type(StorageClass::Private, type),
                             {saved, append_load(module_, block, phases_.slot)});
    };
    for (size_t phase = 0; phase < ends_.size(); ++phase) {
      Block& end = *ends_[phase];
      Value element = append_element(end);
      append_store(module_, end, element, append_load(module_, end, variable));
      Block& start = *starts_[phase + 1];
      append_store(module_, start, variable, append_load(module_, start, append_element(start)));
    }
  }

  Module& module_;
  Function& function_;
  uint32_t slot_count_;
  BarrierPhases phases_;
  std::vector<Block*> starts_;
  std::vector<Block*> ends_;  // Of each phase but the last.
};

}  // namespace

std::optional<BarrierPhases> split_into_phases(Module& module, Function& entry_function,
                                               uint32_t slot_count) {
  const auto with_barriers = find_functions_reaching(module, &is_control_barrier);
  if (with_barriers.empty()) return BarrierPhases{};
  inline_calls(module, [&](const Node& call) { return with_barriers.contains(call.operand(0)); });
  if (!has_only_unconditional_barriers(entry_function)) return {};
  return PhaseSplitter(module, entry_function, slot_count).run();
}

}  // namespace spvlower
