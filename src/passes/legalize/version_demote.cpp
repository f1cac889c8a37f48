#include "ir/entry_point.hpp"
#include "ir/op_table.hpp"
#include "passes/passes.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"

// A demoted invocation keeps running, so that its quad's derivatives stay defined, but has no side
// effects. A flag therefore guards each write to memory, and OpKill waits until the shader's end.
namespace spvlower {
namespace {

bool is_shared_memory_pointer(const Node* value) {
  const Type* type = value->type;
  if (!type->is_pointer() && type->op != Op::TypeUntypedPointerKHR) return false;
  return has_host_layout(type->storage()) || type->storage() == StorageClass::Image;
}

bool has_side_effect(const Node& instruction) {
  if (is_atomic(instruction.op)) return instruction.op != Op::AtomicLoad;
  if (instruction.op == Op::ImageWrite || get_short_name(instruction.op) == "TensorWriteARM")
    return true;
  // Stores, copies and accumulations have no result, and their destination comes first.
  return !get_syntax(instruction.op).has_result && instruction.operand_count != 0 &&
         is_shared_memory_pointer(instruction.operand(0));
}

class DemoteRewriter : public Rewriter {
 public:
  DemoteRewriter(Builder& builder, Value flag)
      : builder_(builder), module_(builder.module()), flag_(flag) {
    affected_types = 0;
  }

  Value rewrite(Node& instruction) override {
    Type* bool_type = module_.bool_type();
    if (instruction.op == Op::DemoteToHelperInvocation) {
      builder_.emit(Op::Store, module_.none(), {flag_, module_.constant(bool_type, 1)});
      return module_.none();
    }
    if (instruction.op == Op::IsHelperInvocationEXT ||
        (instruction.op == Op::Load &&
         find_builtin(*instruction.operand(0)) == BuiltIn::HelperInvocation)) {
      Value builtin = get_builtin_input(module_, ExecutionModel::Fragment,
                                        BuiltIn::HelperInvocation, bool_type);
      Value is_helper = builder_.emit(Op::Load, bool_type, {builtin});
      return builder_.emit(Op::LogicalOr, bool_type, {is_helper, load_flag()});
    }
    return has_side_effect(instruction) ? emit_guarded(instruction) : nullptr;
  }

 private:
  Value load_flag() { return builder_.emit(Op::Load, module_.bool_type(), {flag_}); }

  // An atomic's result is undefined in a helper invocation. A compare-exchange reports success, so
  // that a loop around it ends.
  Value emit_guarded(Node& instruction) {
    const bool has_result = instruction.type != module_.none();
    Values operands;
    for (Value operand : instruction.operands()) operands.push_back(resolve_replacement(operand));
    const Values results = if_(
        builder_, builder_.emit(Op::LogicalNot, module_.bool_type(), {load_flag()}),
        [&] {
          Value result = builder_.emit_like(instruction, instruction.type, operands);
          return has_result ? Values{result} : Values();
        },
        [&] {
          if (instruction.op == Op::AtomicCompareExchange) return Values{operands.back()};
          return has_result ? Values{module_.null(instruction.type)} : Values();
        });
    return has_result ? results[0] : module_.none();
  }

  Builder& builder_;
  Module& module_;
  Value flag_;
};

void kill_before_returns(Module& module, Function& function, Value flag) {
  for (Block* block : function.order) {
    if (block->terminator->op != Op::Return) continue;
    Value is_demoted = block->body.push_back(module.make(Op::Load, module.bool_type(), {flag}));
    is_demoted->block = block;
    Block* kill = insert_block_after(module, *block);
    Block* exit = insert_block_after(module, *kill);
    move_terminator(module, *block, *exit);
    set_terminator(module, *kill, Op::Kill, {});
    set_merge(module, *block, Op::SelectionMerge, {exit, module.literal(0)});
    set_terminator(module, *block, Op::BranchConditional, {is_demoted, kill, exit});
  }
  update_control_flow(module, function);
}

void lower_demote(Context& context) {
  Module& module = context.module;
  Value flag = add_global_variable(module, ExecutionModel::Fragment, StorageClass::Private,
                                   module.bool_type(), "spvlower_is_demoted");
  module.set_operands(*flag, {flag->operand(0), module.constant(module.bool_type(), 0)});
  // Only the functions that a fragment shader calls can run in a demoted invocation.
  NodeMap<uint8_t> is_visited;
  std::vector<Function*> functions;
  const auto add_function = [&](Value node) {
    if (node->op == Op::Function && std::exchange(is_visited[node], 1) == 0)
      functions.push_back(as_function(node));
  };
  for (Value entry_point : module.entry_points) {
    if (get_execution_model(*entry_point) == ExecutionModel::Fragment)
      add_function(get_entry_function(*entry_point));
  }
  const size_t entry_function_count = functions.size();
  for (size_t index = 0; index < functions.size(); ++index) {
    Function& function = *functions[index];
    function.for_each_instruction([&](Value instruction) {
      if (instruction->op == Op::FunctionCall) add_function(instruction->operand(0));
    });
    Builder builder(context, function);
    DemoteRewriter rewriter(builder, flag);
    rebuild(builder, rewriter);
    if (index < entry_function_count) kill_before_returns(module, function, flag);
  }
  module.follow_replacements();
}

}  // namespace

bool lower_discards(Context& context) {
  Module& module = context.module;
  const bool lowers_demote = context.plan.lowers(kDemote);
  // OpKill may or may not demote, but nothing follows a terminator that could show the difference.
  if (context.plan.lowers(kTerminate)) {
    for (const Function* function : module.functions) {
      for (const Block* block : function->blocks) {
        if (block->terminator->op == Op::TerminateInvocation) block->terminator->op = Op::Kill;
      }
    }
  }
  if (lowers_demote) lower_demote(context);
  return lowers_demote;
}

}  // namespace spvlower
