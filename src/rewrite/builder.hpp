#pragma once

#include "ir/op_table.hpp"
#include "rewrite/context.hpp"

namespace spvlower {

class Builder;

// Called for each simplified instruction. Emits and returns its replacement (Module::none() if it
// has no result), or returns null to keep it.
using Lowering = Value (*)(Builder&, const Node&);

// Appends instructions to a function. Each is folded, simplified, passed to the lowering and
// value-numbered, and what those steps emit goes through the same steps. So `emit` returns a value
// of the requested type, but not always a new one.
class Builder {
 public:
  Builder(Context& context, Function& function, Lowering lowering = nullptr)
      : context_(context),
        function_(function),
        lowering_(lowering),
        hoists_(lowering != nullptr && (function.reachable_type_flags & kHasWide) != 0) {}

  Context& context() const { return context_; }
  Module& module() const { return context_.module; }
  const LoweringPlan& plan() const { return context_.plan; }
  Function& function() const { return function_; }
  Lowering lowering() const { return lowering_; }
  const FloatEnvironment& float_environment() const {
    return context_.float_environments[function_.float_environment];
  }

  // What new instructions inherit from the one that they replace.
  uint32_t location = 0;
  bool precise = false;
  // An FPFastMathMode for instructions on floats of `fast_math_width` bits; see FastMathScope.
  Annotation* fast_math_mode = nullptr;
  uint8_t fast_math_width = 0;
  // Cold code, whose size matters more than its execution cost.
  bool is_rare = false;

  // Continues at the end of `block`, whose dominators must be complete.
  void enter(Block& block);
  Block& block() const { return *block_; }

  Value emit(Op op, Type* type, Operands operands, uint8_t flags = 0);
  // Reinserts an existing instruction, with its operands' replacements.
  Value keep(Node& instruction);
  // Reinserts it unchanged if it is pure, has no changed operand and uses no affected type.
  SPVLOWER_INLINE bool keep_if_idle(Node& instruction, TypeFlags affected_types) {
    if (!instruction.is_simplified || std::to_underlying(instruction.op) >= kPseudoOpBase ||
        !get_op_info(instruction.op).is_pure())
      return false;
    TypeFlags reachable_type_flags = instruction.type->reachable_type_flags;
    for (const Node* operand : instruction.operands()) {
      if (operand->replacement != nullptr || operand->changed) return false;
      reachable_type_flags |= operand->type->reachable_type_flags;
    }
    if ((reachable_type_flags & affected_types) != 0) return false;
    instruction.changed = false;
    instruction.scratch = nullptr;
    instruction.block = block_;
    block_->body.push_back(&instruction);
    return true;
  }
  // Whether loop-invariant values, such as a divisor's reciprocal, are hoisted.
  bool hoists() const { return hoists_; }
  // The instruction with another type and operands, but its own decorations.
  Value emit_like(const Node& instruction, Type* type, Operands operands);

  // Changes signedness or reinterprets bits; nothing if the type is right already.
  Value cast(Value value, Type* type);
  Value extract(Value composite, uint32_t index);
  // A one-component "vector" is its component, in these four.
  Value construct(Type* type, Operands elements);
  Value get_component(Value value, uint32_t index) {
    return value->type->is_vector() ? extract(value, index) : value;
  }
  Value splat(Value scalar, uint32_t component_count);
  Value map_components(Type* type, FunctionRef<Value(uint32_t)> make_component);
  // A composite from each of its elements.
  Value map_elements(Type* type, FunctionRef<Value(uint32_t)> make_element);
  Value access(Value pointer, Operands indexes, Type* pointee);

 private:
  Value simplify_and_insert(Node& node, bool is_allocated);
  Value simplify(Node& node);
  Value keep_changed(Node& instruction, bool has_new_operand);
  Value lower(const Node& node);
  bool may_simplify(const Node& node) const;
  Value& find_slot(const Node& node);
  Value insert_unless_available(Node& node, bool is_allocated);
  Value insert(Node& node, bool is_allocated, Block& block);
  Value make_copy(const Node& node) const;
  Block& select_block(const Node& node) const;

  Context& context_;
  Function& function_;
  Lowering lowering_;
  bool hoists_;
  Block* block_ = nullptr;
  SmallVector<Block*, 32> path_;  // The current block's dominators, by depth, and itself.
  InternTable<Node> available_;
  uint32_t depth_ = 0;
};

// The value under any changes of signedness.
inline Value strip_sign(Value value) {
  while (value->op == Op::Bitcast && value->block != nullptr &&
         !value->has(kNonUniform | kNoSimplify) &&
         value->type->same_shape(value->operand(0)->type)) {
    value = value->operand(0);
  }
  return value;
}

// Whether an instruction computes `op` in a way that simplifications may look through.
inline bool is_plain(const Node* value, Op op) {
  return value->op == op && !value->has(kNoSimplify | kSpecOp | kNonUniform);
}

// Whether an instruction has no side effect, and a result that depends only on its operands.
inline bool can_value_number(const Node& instruction) {
  if (instruction.has(kNoSimplify)) return false;
  if (instruction.op == Op::FunctionCall) return instruction.operand(0)->has(kInvariant);
  if (instruction.op == Op::Load)
    return instruction.operand_count == 1 && instruction.operand(0)->has(kInvariant);
  return get_op_info(instruction.op).is_pure() &&
         ((instruction.type->type_flags & kHasHandle) == 0 || instruction.type->is_pointer());
}

}  // namespace spvlower
