#include "ir/entry_point.hpp"

#include "ir/diagnostics.hpp"

namespace spvlower {
namespace {

void add_to_interfaces(Module& module, ExecutionModel model, Value variable) {
  if (!is_stage_interface(variable->type->storage())) return;  // legalize_version lists the others.
  for (Value entry : module.entry_points) {
    if (get_execution_model(*entry) != model ||
        std::ranges::contains(get_interface(*entry), variable)) {
      continue;
    }
    Values operands(entry->operands());
    operands.push_back(variable);
    module.set_operands(*entry, operands);
  }
}

// An interface may list a built-in only once, so entry points with variables of their own for it
// must share one.
Value merge_builtin_inputs(Module& module, ExecutionModel model, BuiltIn builtin) {
  Value merged = nullptr;
  for (Value entry : module.entry_points) {
    if (get_execution_model(*entry) != model) continue;
    for (Value& variable : get_interface(*entry)) {
      variable = resolve_replacement(variable);
      if (variable == merged || find_builtin(*variable) != builtin) continue;
      if (merged != nullptr && merged->type != variable->type)
        cannot_lower(module, *variable, "entry points declare its built-in with different types");
      if (merged == nullptr) {
        merged = variable;
      } else {
        std::erase(module.globals, variable);
        variable = variable->replacement = merged;
      }
    }
  }
  return merged;
}

}  // namespace

std::optional<BuiltIn> find_builtin(const Node& node) {
  const Annotation* decoration = node.find_decoration(Decoration::BuiltIn);
  if (decoration == nullptr) return {};
  return static_cast<BuiltIn>(decoration->operands[0]->constant_value());
}

std::optional<std::array<Value, 3>> find_workgroup_size(const Module& module,
                                                        const Node& entry_point) {
  const auto from = [](Operands sizes) { return std::array{sizes[0], sizes[1], sizes[2]}; };
  for (Value global : module.globals) {
    if (global->op == Op::Variable || find_builtin(*global) != BuiltIn::WorkgroupSize) continue;
    if (global->has(kSpecOp) || global->operand_count != 3) return {};
    return from(global->operands());
  }
  for (Value instruction : module.execution_modes) {
    const auto mode = static_cast<ExecutionMode>(instruction->literal(1));
    if (instruction->operand(0) == entry_point.operand(1) &&
        (mode == ExecutionMode::LocalSize || mode == ExecutionMode::LocalSizeId)) {
      return from(instruction->operands().subspan(2));
    }
  }
  return {};
}

Value add_global_variable(Module& module, ExecutionModel model, StorageClass storage, Type* type,
                          std::string_view name) {
  Type* pointer = module.pointer_type(storage, type);
  Value variable =
      module.globals.emplace_back(module.make(Op::Variable, pointer, {pointer->operand(0)}));
  if (!name.empty()) module.set_name(*variable, name);
  add_to_interfaces(module, model, variable);
  return variable;
}

Value get_builtin_input(Module& module, ExecutionModel model, BuiltIn builtin, Type* type) {
  Value variable = merge_builtin_inputs(module, model, builtin);
  if (variable != nullptr) {
    add_to_interfaces(module, model, variable);
    return variable;
  }
  variable = add_global_variable(module, model, StorageClass::Input, type, "");
  module.decorate(*variable, Decoration::BuiltIn, {std::to_underlying(builtin)});
  if (model == ExecutionModel::Fragment && type->is_int())
    module.decorate(*variable, Decoration::Flat);
  return variable;
}

}  // namespace spvlower
