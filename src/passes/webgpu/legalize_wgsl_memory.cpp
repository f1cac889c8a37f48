#include <map>

#include "ir/diagnostics.hpp"
#include "passes/memory/rewrite_memory.hpp"
#include "passes/passes.hpp"
#include "passes/webgpu/layout.hpp"
#include "passes/webgpu/storage_class.hpp"
#include "passes/webgpu/variable_uses.hpp"

// Push constants become a uniform buffer. Memory that WGSL cannot declare as it is becomes an array
// of words, and the variables of one binding become one.
namespace spvlower {
namespace {

constexpr uint32_t kMaxBindGroups = 4;
constexpr uint32_t kMaxBindingsPerGroup = 1000;

// Stages are compiled separately, so this cannot depend on the bindings that a module uses.
constexpr uint32_t kPushConstantGroup = 0;
constexpr uint32_t kPushConstantBinding = 499;

using Bindings = std::map<BindingPoint, std::vector<Value>>;

void move_push_constants(Module& module) {
  std::vector<Value> blocks = module.globals;
  std::erase_if(blocks, [](Value global) {
    return global->op != Op::Variable || global->type->storage() != StorageClass::PushConstant;
  });
  for (const Node* global : module.globals) {
    if (!blocks.empty() &&
        find_binding_point(*global) == BindingPoint{kPushConstantGroup, kPushConstantBinding}) {
      cannot_lower(module, *global, "its binding is the one that the push constants move to");
    }
  }
  for (Value block : blocks) {
    module.decorate(*block, Decoration::DescriptorSet, {kPushConstantGroup});
    module.decorate(*block, Decoration::Binding, {kPushConstantBinding});
  }
  change_storage_class(module, blocks, StorageClass::Uniform);
}

// WGSL's atomics are scalar integers.
bool holds_only_integers(const Type* type) {
  std::vector<const Type*> pending{type};
  NodeMap<bool> is_visited;
  while (!pending.empty()) {
    type = pending.back();
    pending.pop_back();
    if (!type->is_struct() && !type->is_array() && !(type->is_scalar() && type->is_int()))
      return false;
    for (const Node* operand : type->operands()) {
      if (is_type(operand->op) && !std::exchange(is_visited[operand], true))
        pending.push_back(static_cast<const Type*>(operand));
    }
  }
  return true;
}

bool needs_words(const Node& variable, const VariableUse& use) {
  const Type* type = variable.type->element;
  if (use.is_atomic && (use.has_composite_access || !holds_only_integers(type))) return true;
  // WGSL may write the whole vector, which would race with stores to its other components.
  if (use.has_component_store) return true;
  return has_host_layout(variable.type->storage()) &&
         !is_declarable_in_wgsl(type, is_uniform_buffer(variable));
}

void check_resource(const Module& module, const Node& variable, const VariableUse& use,
                    BindingPoint point) {
  if (point.group >= kMaxBindGroups || point.binding >= kMaxBindingsPerGroup) {
    cannot_lower(module, variable,
                 concat("it is at group ", point.group, ", binding ", point.binding,
                        "; WebGPU's maxBindGroups is ", kMaxBindGroups,
                        " and maxBindingsPerBindGroup is ", kMaxBindingsPerGroup));
  }
  if (variable.type->element->is_array())
    cannot_lower(module, variable, "WebGPU has no descriptor arrays");
  if (use.is_written && (use.stages & kVertexStage) != 0)
    cannot_lower(module, variable, "a WebGPU vertex shader cannot write a storage resource");
}

Bindings find_used_bindings(const Module& module, const VariableUses& uses) {
  Bindings bindings;
  for (Value global : module.globals) {
    const std::optional<BindingPoint> point = find_binding_point(*global);
    if (!point || uses.get_use(global).stages == 0) continue;
    check_resource(module, *global, uses.get_use(global), *point);
    bindings[*point].push_back(global);
  }
  return bindings;
}

std::vector<Value> select_word_variables(const Module& module) {
  const VariableUses uses(module);
  std::vector<Value> selected;
  for (const auto& [point, variables] : find_used_bindings(module, uses)) {
    for (Value variable : variables) {
      if (has_host_layout(variable->type->storage()) &&
          (variables.size() > 1 || needs_words(*variable, uses.get_use(variable)))) {
        selected.push_back(variable);
      }
    }
  }
  for (Value global : module.globals) {
    if (global->op == Op::Variable && global->type->storage() == StorageClass::Workgroup &&
        needs_words(*global, uses.get_use(global))) {
      selected.push_back(global);
    }
  }
  return selected;
}

// The view that covers the others, if all are arrays of the same words.
Value select_view(const Module& module, const std::vector<Value>& variables) {
  Value largest = variables[0];
  for (Value variable : variables) {
    const bool is_buffer = has_host_layout(variable->type->storage());
    if (variable->type->storage() != largest->type->storage() ||
        is_uniform_buffer(*variable) != is_uniform_buffer(*largest) ||
        (!is_buffer && variable->type != largest->type)) {
      cannot_lower(module, *variable,
                   concat("it has the binding of ", describe(module, *largest),
                          ", but is another kind of resource"));
    }
    if (is_buffer && get_wgsl_layout(variable->type->element).size >
                         get_wgsl_layout(largest->type->element).size) {
      largest = variable;
    }
  }
  return largest;
}

bool merge_views(Module& module) {
  bool has_merged = false;
  for (const auto& [point, variables] : find_used_bindings(module, VariableUses(module))) {
    Value kept = select_view(module, variables);
    for (Value variable : variables) {
      if (variable != kept) variable->replacement = kept;
      has_merged |= variable != kept;
    }
  }
  if (!has_merged) return false;
  std::erase_if(module.globals, [](Value global) { return global->replacement != nullptr; });
  module.follow_replacements();
  return true;
}

}  // namespace

bool legalize_wgsl_memory(Context& context) {
  if (!context.plan.writes_wgsl) return false;
  move_push_constants(context.module);
  const std::vector<Value> variables = select_word_variables(context.module);
  if (!variables.empty()) {
    rewrite_as_words(context, variables);
    eliminate_dead_code(context);
  }
  return merge_views(context.module);
}

}  // namespace spvlower
