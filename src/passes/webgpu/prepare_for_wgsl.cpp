#include <unordered_set>

#include "analysis/call_graph.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "passes/passes.hpp"
#include "passes/webgpu/variable_uses.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/inliner.hpp"

namespace spvlower {
namespace {

void prepare_entry_points(Module& module) {
  std::unordered_set<const Function*> functions;
  for (Value entry : module.entry_points) {
    const ExecutionModel model = get_execution_model(*entry);
    if (model != ExecutionModel::Vertex && model != ExecutionModel::Fragment &&
        model != ExecutionModel::GLCompute) {
      cannot_lower(module, *entry, "WebGPU has only the vertex, fragment and compute stages");
    }
    Function* function = get_entry_function(*entry);
    if (functions.insert(function).second) continue;
    entry->operand(1) = clone_function(module, *function);
    for (Value mode : std::vector(module.execution_modes)) {
      if (mode->operand(0) != function) continue;
      module.execution_modes.push_back(module.make(mode->op, mode->type, mode->operands()));
      module.execution_modes.back()->operand(0) = entry->operand(1);
    }
  }
}

// Whether the result depends on the depth and stencil tests running before the instruction.
bool depends_on_test_order(const Node& instruction) {
  const Op op = instruction.op;
  if (op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation ||
      op == Op::ImageWrite || (is_atomic(op) && op != Op::AtomicLoad)) {
    return true;
  }
  if (op != Op::Store) return false;
  const Node* root = instruction.operand(0);
  while (is_pointer_derivation(*root)) root = root->operand(0);
  const std::optional<BuiltIn> builtin = find_builtin(*root);
  return has_host_layout(root->type->storage()) || builtin == BuiltIn::FragDepth ||
         builtin == BuiltIn::SampleMask;
}

void check_early_fragment_tests(const Module& module) {
  const auto is_early = [](const Node* mode) {
    return static_cast<ExecutionMode>(mode->literal(1)) == ExecutionMode::EarlyFragmentTests;
  };
  if (std::ranges::none_of(module.execution_modes, is_early)) return;
  const auto dependent = find_functions_reaching(module, &depends_on_test_order);
  for (const Node* mode : module.execution_modes) {
    if (is_early(mode) && dependent.contains(mode->operand(0))) {
      cannot_lower(module, *mode,
                   "WebGPU has no early fragment tests, and the shader discards or writes a "
                   "storage resource, the depth or the sample mask");
    }
  }
}

// Core WGSL passes pointers only to whole function variables, no two of which alias.
bool has_illegal_pointer_argument(const Node& call) {
  const Operands arguments = call.operands().subspan(1);
  return std::ranges::any_of(arguments, [&](Value argument) {
    return argument->type->is_pointer() &&
           (argument->type->storage() != StorageClass::Function ||
            (argument->op != Op::Variable && argument->op != Op::FunctionParameter) ||
            std::ranges::count(arguments, argument) > 1);
  });
}

// WGSL's `discard` does not end the invocation, and only an entry point's `return` does.
void inline_illegal_calls(Module& module) {
  const auto terminating = find_functions_reaching(module, [](const Node& instruction) {
    return instruction.op == Op::Kill || instruction.op == Op::TerminateInvocation;
  });
  inline_calls(module, [&](const Node& call) {
    return call.type->is_pointer() || terminating.contains(call.operand(0)) ||
           has_illegal_pointer_argument(call);
  });
}

// Optimizers turn early returns into breaks from `switch (0) { default: ... }` around the whole
// body. Undoing that restores the source's structure, and leaves its barriers outside any
// construct.
void restore_early_returns(Module& module, Function& function) {
  Block& header = *function.blocks[0];
  if (header.terminator->op != Op::Switch || header.successors.size() != 1) return;
  Block& merge = *as_block(header.merge->operand(0));
  const auto can_return = [&](const Block* source) {
    return source != &header && !source->is_loop_header() &&
           (source->successors.size() == 1 || source->merge != nullptr);
  };
  if (merge.terminator->op != Op::Return || !merge.body.empty() ||
      !std::ranges::all_of(merge.predecessors, can_return)) {
    return;
  }
  for (Block* source : merge.predecessors) {
    Block& exit = *insert_block_after(module, *source);
    set_terminator(module, exit, Op::Return, {});
    redirect_edge(*source, merge, exit);
  }
  header.merge = nullptr;
  set_terminator(module, header, Op::Branch, {header.terminator->operand(1)});
  update_control_flow(module, function);
}

}  // namespace

bool prepare_for_wgsl(Context& context) {
  if (!context.plan.writes_wgsl) return false;
  Module& module = context.module;
  prepare_entry_points(module);
  check_early_fragment_tests(module);
  inline_illegal_calls(module);
  for (Function* function : module.functions) restore_early_returns(module, *function);
  eliminate_dead_code(context);
  return true;
}

}  // namespace spvlower
