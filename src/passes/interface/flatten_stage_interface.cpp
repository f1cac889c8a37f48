#include <map>
#include <tuple>

#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "passes/edits.hpp"
#include "passes/interface/stage_rewriter.hpp"
#include "passes/passes.hpp"

// In WGSL, each input and output is a built-in, or a scalar or vector that has a location to
// itself.
namespace spvlower {
namespace {

bool is_stage_variable(const Node* node) {
  return node->op == Op::Variable && is_stage_interface(node->type->storage());
}

void split_aggregates(Context& context) {
  Module& module = context.module;
  StageTypes types(module, 0, SplitPolicy::kAllAggregates);
  StageRewriter rewriter(context);
  for (Value global : module.globals) {
    if (!is_stage_variable(global) || global->type->element->component_count != 0) continue;
    if (has_stage_decoration(*global, Decoration::PerVertexKHR))
      cannot_lower(module, *global, "WGSL has no per-vertex fragment inputs");
    std::vector<Value> new_variables;
    StageVariable variable = replace_stage_variable(module, types, *global, false, new_variables);
    rewriter.add_replacement(*global, std::move(variable), new_variables);
  }
  rewriter.rewrite_module(kAllTypeFlags);
}

// Replaces the variables of one location by components of a four-component vector.
void merge_location(Module& module, StageRewriter& rewriter, Operands variables) {
  Type* component_type = variables[0]->type->element->component_type();
  Value merged = replace_variable(
      module, *variables[0], module.with_component_count(component_type, kWordsPerLocation),
      [](const Annotation& annotation) { return !annotation.is(Decoration::Component); });
  for (Value old : variables) {
    if (old->type->element->component_type() != component_type)
      cannot_lower(module, *old, "it shares a location with a variable of another component type");
    if (old->operand_count > 1) initialize_with_store(module, *old);
    StageElement element{old->type->element, merged, {}};
    element.first_component = get_decoration_literal(*old, Decoration::Component);
    rewriter.add_replacement(*old, {element}, Operands{merged}.first(old == variables[0] ? 1 : 0));
  }
}

void merge_shared_locations(Context& context) {
  Module& module = context.module;
  const auto has_component = [](const Node* variable) {
    return get_decoration_literal(*variable, Decoration::Component) != 0;
  };
  if (std::ranges::none_of(module.globals, has_component)) return;
  StageRewriter rewriter(context);
  NodeMap<uint32_t> list_counts;
  for (const Node* entry_point : module.entry_points) {
    for (const Node* variable : get_interface(*entry_point)) ++list_counts[variable];
  }
  for (const Node* entry_point : module.entry_points) {
    std::map<std::tuple<StorageClass, uint32_t, uint32_t>, std::vector<Value>> locations;
    for (Value variable : get_interface(*entry_point)) {
      if (!is_stage_variable(variable) || find_builtin(*variable)) continue;
      locations[{variable->type->storage(), get_decoration_literal(*variable, Decoration::Location),
                 get_decoration_literal(*variable, Decoration::Index)}]
          .push_back(variable);
    }
    for (const auto& [location, variables] : locations) {
      if (std::ranges::none_of(variables, has_component)) continue;
      for (const Node* variable : variables) {
        if (list_counts.get(variable) == 1) continue;
        cannot_lower(module, *variable,
                     "it shares a location with other variables, and several entry points list it; "
                     "put those entry points in separate modules");
      }
      merge_location(module, rewriter, variables);
    }
  }
  rewriter.rewrite_module(kAllTypeFlags);
}

// Points are one pixel wide in WebGPU.
bool is_default_point_size_store(const Module& module, const Node& instruction) {
  if (instruction.op != Op::Store || find_builtin(*instruction.operand(0)) != BuiltIn::PointSize)
    return false;
  if (!instruction.operand(1)->equals(float_bits(32, 1)))
    cannot_lower(module, instruction, "it stores PointSize, which in WebGPU is always 1.0");
  return true;
}

void remove_unused_builtins(Module& module) {
  NodeMap<uint8_t> is_used(module.node_count());
  for (const Function* function : module.functions) {
    for (Block* block : function->blocks) {
      block->body.erase_if([&](Value node) { return is_default_point_size_store(module, *node); });
      for (const Node* instruction : block->body) {
        for (const Node* operand : instruction->operands()) is_used[operand] = 1;
      }
    }
  }
  const auto is_unused_builtin = [&](Value node) {
    if (!is_stage_variable(node) || is_used.get(node) != 0) return false;
    const std::optional<BuiltIn> builtin = find_builtin(*node);
    // An initializer is a store. Front ends give every member of gl_PerVertex a zero one.
    return builtin && (node->operand_count == 1 || builtin == BuiltIn::PointSize ||
                       builtin == BuiltIn::ClipDistance || builtin == BuiltIn::CullDistance);
  };
  remove_from_debug_info(module, is_unused_builtin);
  std::erase_if(module.globals, is_unused_builtin);
  for (Value entry_point : module.entry_points) {
    Values operands(entry_point->operands());
    operands.erase_if(is_unused_builtin);
    module.set_operands(*entry_point, operands);
  }
}

}  // namespace

bool flatten_stage_interface(Context& context) {
  if (!context.plan.writes_wgsl) return false;
  split_aggregates(context);
  merge_shared_locations(context);
  remove_unused_builtins(context.module);
  return true;
}

}  // namespace spvlower
