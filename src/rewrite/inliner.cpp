#include "rewrite/inliner.hpp"

#include <unordered_set>

#include "analysis/call_graph.hpp"
#include "analysis/construct_tree.hpp"
#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/merge_returns.hpp"

namespace spvlower {
namespace {

// Debug records of scopes, variables and the definition describe the original function alone.
void drop_debug_records(Block& block) {
  block.body.erase_if([](Value instruction) {
    return is_debug_info(*instruction) && !is_debug_info(*instruction, DebugOp::kLine) &&
           !is_debug_info(*instruction, DebugOp::kNoLine);
  });
}

// Copies the variables and blocks of `source` after `anchor`; `copies` maps its parameters.
void clone_body(Module& module, const Function& source, Block& anchor, NodeMap<Value>& copies) {
  Function& destination = *anchor.function;
  for (const Node* variable : source.variables) {
    copies[variable] = destination.variables.push_back(clone_instruction(module, *variable));
    copies[variable]->block = destination.blocks[0];
  }
  clone_region(module, source.blocks, anchor, copies);
  for (const Block* block : source.blocks) drop_debug_records(*as_block(copies[block]));
  destination.reachable_type_flags |= source.reachable_type_flags;
}

void resolve_operands(Value instruction) {
  for (Value& operand : instruction->operands()) operand = resolve_replacement(operand);
}

class Inliner {
 public:
  Inliner(Module& module, FunctionRef<bool(const Node&)> should_inline)
      : module_(module), should_inline_(should_inline) {}

  bool run() {
    const CallGraph graph(module_);
    // A function whose every call was inlined is dead, and inlining into it would be wasted.
    for (Function* function : graph.get_topological_order()) {
      if (!inlined_.contains(function) || called_.contains(function)) inline_into(*function);
    }
    return !inlined_.empty();
  }

 private:
  void inline_into(Function& function) {
    pending_.assign(function.order.begin(), function.order.end());
    for (size_t index = 0; index < pending_.size(); ++index) inline_in_block(*pending_[index]);
    if (!function.has_stale_analyses) return;
    for (Block* first : function.blocks) {
      for (Block* block = first; block != nullptr; block = block->next_inserted)
        block->for_each_instruction(resolve_operands);
    }
    update_control_flow(module_, function);
    reject_exits_from_continue_constructs(function);
  }

  bool is_selected(Value instruction) {
    if (instruction->op != Op::FunctionCall) return false;
    resolve_operands(instruction);
    if (should_inline_(*instruction)) return true;
    called_.insert(as_function(instruction->operand(0)));
    return false;
  }

  void inline_in_block(Block& block) {
    if (!std::ranges::contains(block.body, Op::FunctionCall, &Node::op)) return;
    const Values body(block.body);
    block.body.clear();
    Block* current = &block;
    Block* first_inlined = nullptr;
    for (Value instruction : body) {
      if (!is_selected(instruction)) {
        current->body.push_back(instruction)->block = current;
        continue;
      }
      Block* continuation = inline_call(*instruction, *current);
      if (current == &block) {
        first_inlined = block.next_inserted;
      } else {
        set_terminator(module_, *current, Op::Branch, {current->next_inserted});
      }
      current = continuation;
    }
    if (current == &block) return;
    move_terminator(module_, block, *current);
    set_terminator(module_, block, Op::Branch, {first_inlined});
  }

  // Lays the callee's body out after `block`. Returns the unterminated block that follows it.
  Block* inline_call(Node& call, Block& block) {
    Function& callee = *as_function(call.operand(0));
    const auto [entry, is_first] = return_blocks_.try_emplace(&callee);
    if (is_first) entry->second = merge_returns(module_, callee);
    inlined_.insert(&callee);
    for (size_t index = 0; index < callee.parameters.size(); ++index)
      copies_[callee.parameters[index]] = call.operand(index + 1);
    clone_body(module_, callee, block, copies_);
    for (const Node* variable : callee.variables) initialize_at_call(*copies_[variable], block);
    for (const Block* original : callee.order) pending_.push_back(as_block(copies_[original]));

    Block* continuation = insert_block_after(module_, *as_block(copies_[callee.blocks.back()]));
    Value result = nullptr;
    if (entry->second != nullptr) {
      Block& returning = *as_block(copies_[entry->second]);
      if (returning.terminator->op == Op::ReturnValue) result = returning.terminator->operand(0);
      set_terminator(module_, returning, Op::Branch, {continuation});
    }
    replace_call(call, result, *continuation);
    return continuation;
  }

  // The call may be in a loop, so an initializer becomes a store.
  void initialize_at_call(Node& variable, Block& block) {
    if (variable.operand_count < 2) return;
    Value store = module_.make(Op::Store, module_.none(), {&variable, variable.operand(1)});
    block.body.push_back(store)->block = &block;
    variable.operand_count = 1;
  }

  void replace_call(Node& call, Value result, Block& continuation) {
    if (call.type->op == Op::TypeVoid) return;
    if (result == nullptr || !call.has(kNonUniform)) {
      call.replacement = result != nullptr ? result : module_.undef(call.type);
      return;
    }
    call.op = Op::CopyObject;
    module_.set_operands(call, {result});
    continuation.body.push_back(&call)->block = &continuation;
  }

  void reject_exits_from_continue_constructs(const Function& function) const {
    const ConstructTree tree(function);
    for (const Block* block : function.order) {
      if (block->successors.empty() && tree.get_construct(*block)->is_in_continue) {
        cannot_lower(module_, *block->terminator,
                     "its function must be inlined into a loop's continue construct, where SPIR-V "
                     "does not allow an invocation to terminate");
      }
    }
  }

  Module& module_;
  FunctionRef<bool(const Node&)> should_inline_;
  NodeMap<Value> copies_;
  std::vector<Block*> pending_;  // Blocks whose calls have not been offered yet.
  std::unordered_map<const Function*, Block*> return_blocks_;
  std::unordered_set<const Function*> inlined_;
  std::unordered_set<const Function*> called_;
};

}  // namespace

bool inline_calls(Module& module, FunctionRef<bool(const Node& call)> should_inline) {
  return Inliner(module, should_inline).run();
}

Function* clone_function(Module& module, const Function& function) {
  Function& copy = *module.make_function(function.signature(), function.literal(0));
  copy.flags = function.flags;
  copy.location = function.location;
  copy.is_helper = function.is_helper;
  copy.float_environment = function.float_environment;
  module.copy_annotations(function, copy, [](const Annotation& annotation) {
    return !annotation.is(Decoration::LinkageAttributes);
  });
  Block& entry = *copy.blocks.push_back(module.make_block(copy));
  NodeMap<Value> copies;
  for (const Node* parameter : function.parameters) {
    copies[parameter] = copy.parameters.push_back(clone_instruction(module, *parameter));
    copies[parameter]->block = &entry;
  }
  clone_body(module, function, entry, copies);
  set_terminator(module, entry, Op::Branch, {entry.next_inserted});
  update_control_flow(module, copy);
  return &copy;
}

}  // namespace spvlower
