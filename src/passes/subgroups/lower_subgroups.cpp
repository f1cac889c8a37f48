#include <ranges>
#include <unordered_set>

#include "analysis/call_graph.hpp"
#include "emulate/subgroup/categories.hpp"
#include "emulate/subgroup/subgroup_emitter.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "ir/printer.hpp"
#include "passes/edits.hpp"
#include "passes/operations/type_checks.hpp"
#include "passes/passes.hpp"
#include "passes/subgroups/subgroup_types.hpp"
#include "rewrite/rebuild.hpp"

namespace spvlower {
namespace {

// The built-in of an input variable that the target lacks.
std::optional<BuiltIn> find_lowered_builtin(const LoweringPlan& plan, const Node& variable) {
  if (variable.op != Op::Variable) return {};
  const std::optional<BuiltIn> builtin = find_builtin(variable);
  if (!builtin) return {};
  const bool is_mask = *builtin >= BuiltIn::SubgroupEqMask && *builtin <= BuiltIn::SubgroupLtMask;
  const bool is_basic = *builtin == BuiltIn::SubgroupSize || *builtin == BuiltIn::NumSubgroups ||
                        *builtin == BuiltIn::SubgroupId ||
                        *builtin == BuiltIn::SubgroupLocalInvocationId;
  const bool is_lowered = is_mask ? plan.writes_wgsl || plan.lowers(kSubgroupBallot)
                                  : is_basic && plan.lowers(kSubgroupBasic);
  return is_lowered ? builtin : std::nullopt;
}

// The variable under any copies and access chains, which add their indexes to `indexes`.
Value find_pointer_root(Value pointer, Values* indexes = nullptr) {
  while (pointer->op == Op::CopyObject || is_access_chain(pointer->op)) {
    if (indexes != nullptr) indexes->append(pointer->operands().subspan(1));
    pointer = pointer->operand(0);
  }
  return pointer;
}

bool is_subgroup_scope(const Node* scope) {
  return scope->equals(std::to_underlying(Scope::Subgroup));
}

bool has_subgroup_scope(const Node& node) {
  if (node.op == Op::ControlBarrier)
    return is_subgroup_scope(node.operand(0)) || is_subgroup_scope(node.operand(1));
  if (node.op == Op::MemoryBarrier) return is_subgroup_scope(node.operand(0));
  return is_atomic(node.op) && is_subgroup_scope(node.operand(1));
}

bool needs_subgroup_lowering(const Context& context, const Node& node) {
  if (node.op == Op::Load) {
    return node.operand(0)->type->is_pointer() &&
           node.operand(0)->type->storage() == StorageClass::Input &&
           find_lowered_builtin(context.plan, *find_pointer_root(node.operand(0)));
  }
  if (find_subgroup_category(node) != nullptr)
    return !is_native_subgroup_instruction(context.module, context.plan, node);
  return context.plan.lowers(kSubgroupBasic) && has_subgroup_scope(node);
}

class SubgroupRewriter : public Rewriter {
 public:
  SubgroupRewriter(Builder& builder, SubgroupEmitter& emitter)
      : builder_(builder), module_(builder.module()), emitter_(emitter) {
    affected_types = 0;
  }

  Value rewrite(Node& node) override {
    if (get_op_info(node.op).is_pure()) return nullptr;
    for (Value& operand : node.operands()) operand = resolve_replacement(operand);
    if (!needs_subgroup_lowering(builder_.context(), node)) return nullptr;
    if (node.op == Op::Load) return load_builtin(node);
    if (has_subgroup_scope(node)) return remove_subgroup_scope(node);
    check_subgroup_types(module_, node);
    return emitter_.expand(builder_, node);
  }

 private:
  Value load_builtin(const Node& load) {
    Values indexes;
    const Node& variable = *find_pointer_root(load.operand(0), &indexes);
    Value value = emitter_.inputs().compute_builtin(builder_, *find_builtin(variable));
    require_result(module_, variable, variable.type->element->same_shape(value->type),
                   concat("a pointer to ", print_type(value->type)));
    if (!indexes.empty()) {
      value = builder_.emit(Op::VectorExtractDynamic, module_.uint_type(),
                            {value, resolve_replacement(indexes[0])});
    }
    return builder_.cast(value, load.type);
  }

  // A subgroup of one invocation needs no synchronization with itself. Where the instruction has to
  // stay, a wider scope is conservative.
  Value remove_subgroup_scope(Node& node) {
    const auto make_scope = [&](Scope scope) { return module_.u32(std::to_underlying(scope)); };
    if (is_atomic(node.op)) {
      node.operand(1) = make_scope(module_.has(Capability::VulkanMemoryModel) ? Scope::QueueFamily
                                                                              : Scope::Device);
      return nullptr;
    }
    if (node.op == Op::ControlBarrier && !is_subgroup_scope(node.operand(0))) {
      node.operand(1) = make_scope(Scope::Workgroup);
      return nullptr;
    }
    if (node.op == Op::ControlBarrier && !is_subgroup_scope(node.operand(1)) &&
        !node.operand(2)->equals(0))
      builder_.emit(Op::MemoryBarrier, module_.none(), node.operands().subspan(1));
    return module_.none();
  }

  Builder& builder_;
  Module& module_;
  SubgroupEmitter& emitter_;
};

class PrologueInserter : public Rewriter {
 public:
  PrologueInserter(Builder& builder, SubgroupEmitter& emitter, const Node& entry_point)
      : builder_(builder), emitter_(emitter), entry_point_(entry_point) {
    affected_types = 0;
  }

  void enter(Block& block) override {
    if (&block == builder_.function().blocks[0]) emitter_.initialize(builder_, entry_point_);
  }

 private:
  Builder& builder_;
  SubgroupEmitter& emitter_;
  const Node& entry_point_;
};

// One entry point for each function that reaches any of `functions`.
std::vector<Value> find_reaching_entry_points(const Module& module,
                                              const std::vector<Function*>& functions) {
  std::unordered_set<const Function*> reaching(functions.begin(), functions.end());
  const CallGraph call_graph(module);
  for (const Function* caller : call_graph.get_topological_order() | std::views::reverse) {
    for (const Function* callee : call_graph.get_callees(*caller)) {
      if (reaching.contains(callee)) reaching.insert(caller);
    }
  }
  std::vector<Value> entry_points;
  for (Value entry : module.entry_points) {
    if (reaching.erase(get_entry_function(*entry)) == 0) continue;
    const ExecutionModel model = get_execution_model(*entry);
    if (model >= ExecutionModel::RayGenerationKHR && model <= ExecutionModel::CallableKHR)
      cannot_lower(module, *entry, "subgroup operations are not emulated in ray tracing stages");
    entry_points.push_back(entry);
  }
  return entry_points;
}

bool remove_lowered_builtins(Context& context) {
  Module& module = context.module;
  const auto is_removed = [&](Value node) {
    return find_lowered_builtin(context.plan, *node).has_value();
  };
  if (std::erase_if(module.globals, is_removed) == 0) return false;
  remove_from_debug_info(module, is_removed);
  for (Value entry : module.entry_points) {
    Values operands(entry->operands());
    operands.erase_if(is_removed);
    module.set_operands(*entry, operands);
  }
  return true;
}

}  // namespace

bool lower_subgroups(Context& context) {
  Module& module = context.module;
  const LoweringPlan& plan = context.plan;
  if (!plan.writes_wgsl && !plan.lowers(kSubgroupBasic | kSubgroupCategories) &&
      !(plan.lowers(kSpirv15) && (module.has(Capability::GroupNonUniformBallot) ||
                                  module.has(Capability::GroupNonUniformQuad))))
    return false;
  std::vector<Function*> functions;
  for (Function* function : module.functions) {
    bool is_affected = false;
    function->for_each_instruction(
        [&](Value node) { is_affected = is_affected || needs_subgroup_lowering(context, *node); });
    if (is_affected) functions.push_back(function);
  }
  if (functions.empty()) return remove_lowered_builtins(context);

  const std::vector<Value> entry_points = find_reaching_entry_points(module, functions);
  SubgroupEmitter emitter(module, entry_points);
  for (Function* function : functions) {
    Builder builder(context, *function);
    SubgroupRewriter rewriter(builder, emitter);
    rebuild(builder, rewriter);
  }
  for (Value entry : entry_points) {
    Builder builder(context, *get_entry_function(*entry));
    PrologueInserter inserter(builder, emitter, *entry);
    rebuild(builder, inserter);
  }
  remove_lowered_builtins(context);
  return true;
}

}  // namespace spvlower
