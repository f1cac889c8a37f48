#include "passes/edits.hpp"

#include "ir/op_table.hpp"

namespace spvlower {

size_t find_first_literal(const Node& instruction) {
  const auto operands = instruction.operands();
  return static_cast<size_t>(std::ranges::find(operands, Op::Literal, &Node::op) -
                             operands.begin());
}

Value append_instruction(std::vector<Value>& code, Module& module, Op op, Type* type,
                         Operands operands) {
  return code.emplace_back(module.make(op, type, operands));
}

void prepend_instructions(Function& function, const std::vector<Value>& code) {
  Block& entry = *function.blocks[0];
  for (Value instruction : code) {
    instruction->block = &entry;
    function.reachable_type_flags |= instruction->type->reachable_type_flags;
    for (Value operand : instruction->operands())
      function.reachable_type_flags |= operand->type->reachable_type_flags;
  }
  std::ranges::copy(code, entry.body.open_front(code.size()));
}

void initialize_with_store(Module& module, Node& variable) {
  const auto prepend_store = [&](Function& function) {
    prepend_instructions(function,
                         {module.make(Op::Store, module.none(), {&variable, variable.operand(1)})});
  };
  if (variable.block != nullptr) {
    prepend_store(*variable.block->function);
  } else {
    // If any entry point lists the variable, then all that use it do.
    const auto lists_variable = [&](Value entry) {
      return std::ranges::contains(entry->operands(), &variable);
    };
    const bool is_listed = is_stage_interface(variable.type->storage()) ||
                           std::ranges::any_of(module.entry_points, lists_variable);
    for (Value entry : module.entry_points) {
      if (!is_listed || lists_variable(entry)) prepend_store(*as_function(entry->operand(1)));
    }
  }
  variable.operand_count = 1;
}

Value replace_variable(Module& module, Node& old, Type* pointee,
                       FunctionRef<bool(const Annotation&)> keep) {
  Value variable = module.make(Op::Variable, module.pointer_type(old.type->storage(), pointee),
                               {old.operand(0)});
  variable->flags = old.flags & static_cast<uint8_t>(~kRelaxed);
  variable->location = old.location;
  variable->block = old.block;
  module.copy_annotations(old, *variable, keep);
  return old.replacement = variable;
}

void remove_from_debug_info(Module& module, FunctionRef<bool(Value)> is_removed) {
  Value info_none = nullptr;
  for (Value record : module.globals) {
    if (!is_debug_info(*record)) continue;
    for (Value& operand : record->operands()) {
      if (!is_removed(operand)) continue;
      if (info_none == nullptr) {
        info_none = module.make(
            Op::ExtInst, record->type,
            {record->operand(0), module.literal(std::to_underlying(DebugOp::kInfoNone))});
      }
      operand = info_none;
    }
  }
}

}  // namespace spvlower
