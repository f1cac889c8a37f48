#include "ir/memory_operands.hpp"
#include "ir/op_table.hpp"
#include "passes/passes.hpp"

namespace spvlower {
namespace {

// One of the two pointers may be untyped.
Type* get_copied_type(const Node& copy) {
  return copy.operand(copy.operand(1)->type->is_pointer() ? 1 : 0)->type->element;
}

bool needs_expansion(const Node* node) {
  if (node->op == Op::CopyMemory) return get_copied_type(*node) != nullptr;
  return (node->op == Op::GlslModf || node->op == Op::GlslFrexp) && !touches_opaque_type(*node);
}

class MemoryOperationExpander {
 public:
  MemoryOperationExpander(Module& module, Block& block) : module_(module), block_(block) {}

  void run() {
    const std::vector<Value> body(block_.body.begin(), block_.body.end());
    block_.body.clear();
    for (Value node : body) {
      location_ = node->location;
      if (needs_expansion(node))
        node->op == Op::CopyMemory ? expand_copy(*node) : expand_output_pointer(*node);
      block_.body.push_back(node);
    }
  }

 private:
  Value emit_instruction(Op op, Type* type, Operands operands) {
    Value node = block_.body.push_back(module_.make(op, type, operands));
    node->block = &block_;
    node->location = location_;
    if (touches_opaque_type(*node)) node->flags |= kNoSimplify;
    return node;
  }

  void expand_copy(Node& copy) {
    Operands memory_operands = copy.operands().subspan(2);
    const MemoryOperands store_access = MemoryOperands::take(memory_operands);
    const MemoryOperands load_access =
        memory_operands.empty() ? store_access : MemoryOperands::take(memory_operands);
    Value value = emit_instruction(Op::Load, get_copied_type(copy),
                                   load_access.for_load(module_, copy.operand(1)));
    copy.op = Op::Store;
    module_.set_operands(copy, store_access.for_store(module_, copy.operand(0), value));
  }

  void expand_output_pointer(Node& node) {
    Value pointer = node.operand(1);
    Type* output_type = pointer->type->element;
    Value pair =
        emit_instruction(node.op == Op::GlslModf ? Op::GlslModfStruct : Op::GlslFrexpStruct,
                         module_.tuple_type({node.type, output_type}), {node.operand(0)});
    MemoryOperands access;
    if (pointer->type->is_address()) access.alignment = output_type->width / 8U;
    emit_instruction(Op::Store, module_.none(),
                     access.for_store(module_, pointer,
                                      emit_instruction(Op::CompositeExtract, output_type,
                                                       {pair, module_.literal(1)})));
    node.op = Op::CompositeExtract;
    module_.set_operands(node, {pair, module_.literal(0)});
  }

  Module& module_;
  Block& block_;
  uint32_t location_ = 0;
};

}  // namespace

bool canonicalize(Context& context) {
  bool changed = false;
  for (const Function* function : context.module.functions) {
    for (Block* block : function->order) {
      if (std::ranges::none_of(block->body, needs_expansion)) continue;
      MemoryOperationExpander(context.module, *block).run();
      changed = true;
    }
  }
  return changed;
}

}  // namespace spvlower
