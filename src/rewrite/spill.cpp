#include "rewrite/spill.hpp"

#include <unordered_map>

#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"
#include "rewrite/cfg_editor.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kMaxRecomputeDepth = 64;

class DominanceRepair {
 public:
  DominanceRepair(Module& module, Function& function) : module_(module), function_(function) {}

  void run() {
    for (Block* block : function_.order) {
      const Values body(block->body);
      block->body.clear();
      for (Value instruction : body) {
        repair_operands(*instruction, *block);
        block->body.push_back(instruction);
      }
      repair_operands(*block->terminator, *block);
      for (const auto& [successor, slot] : block->successors) {
        for (Value phi : successor->phis) repair_use(phi->operand(slot), *block);
      }
    }
    // At the end of the defining block, which no use in another block can precede.
    for (const auto& [value, variable] : spills_)
      append_store(module_, *value->block, variable, value);
  }

 private:
  void repair_operands(Node& instruction, Block& block) {
    for (Value& operand : instruction.operands()) repair_use(operand, block);
  }

  void repair_use(Value& operand, Block& block) {
    operand = resolve_replacement(operand);
    if (operand->block == nullptr || operand->block->dominates(&block)) return;
    const bool is_variable_pointer = operand->op == Op::Phi || operand->op == Op::Select ||
                                     operand->op == Op::FunctionCall ||
                                     (operand->op == Op::Load && operand->type->is_pointer());
    if ((operand->type->type_flags & kHasHandle) != 0 && !is_variable_pointer) {
      operand = recompute(*operand, block);
      return;
    }
    if ((operand->type->type_flags & module_.storage_only) != 0)
      cannot_lower(module_, *operand, "its value must be spilled, but its type is storage-only");
    Value& variable = variables_[operand];
    if (variable == nullptr) {
      variable = add_function_variable(module_, function_, operand->type);
      if (!operand->name().empty()) module_.set_name(*variable, operand->name());
      spills_.emplace_back(operand, variable);
    }
    const uint8_t flags = operand->flags & (kNonUniform | kRelaxed);
    operand = append_load(module_, block, variable);
    operand->flags = flags;
  }

  // No variable can hold an image or a logical pointer.
  Value recompute(const Node& handle, Block& block) {
    if (++recompute_depth_ > kMaxRecomputeDepth) {
      cannot_lower(module_, handle,
                   concat("it ends a chain of more than ", kMaxRecomputeDepth, " pointers"));
    }
    Value copy = clone_instruction(module_, handle);
    repair_operands(*copy, block);
    --recompute_depth_;
    copy->block = &block;
    return block.body.push_back(copy);
  }

  Module& module_;
  Function& function_;
  std::vector<std::pair<Value, Value>> spills_;  // Value and variable.
  std::unordered_map<Value, Value> variables_;
  uint32_t recompute_depth_ = 0;
};

}  // namespace

Value add_function_variable(Module& module, Function& function, Type* type) {
  Type* pointer = module.pointer_type(StorageClass::Function, type);
  Value variable = module.make(Op::Variable, pointer, {pointer->operand(0)});
  variable->block = function.blocks[0];
  if (type->is_address()) module.decorate(*variable, Decoration::AliasedPointer);
  return function.variables.push_back(variable);
}

Value append_to_block(Module& module, Block& block, Op op, Type* type, Operands operands) {
  Value instruction = block.body.push_back(module.make(op, type, operands));
  instruction->block = &block;
  return instruction;
}

Value append_load(Module& module, Block& block, Value variable) {
  return append_to_block(module, block, Op::Load, variable->type->element, {variable});
}

void append_store(Module& module, Block& block, Value variable, Value value) {
  append_to_block(module, block, Op::Store, module.none(), {variable, value});
}

void demote_phis(Module& module, Block& block) {
  for (Value phi : block.phis) {
    Value variable = add_function_variable(module, *block.function, phi->type);
    if (!phi->name().empty()) module.set_name(*variable, phi->name());
    for (size_t slot = 0; slot < phi->operand_count; ++slot)
      append_store(module, *block.predecessors[slot], variable, phi->operand(slot));
    phi->op = Op::Load;
    module.set_operands(*phi, {variable});
  }
  std::ranges::copy(block.phis, block.body.open_front(block.phis.size()));
  block.phis.clear();
}

void repair_dominance(Module& module, Function& function) {
  DominanceRepair(module, function).run();
}

}  // namespace spvlower
