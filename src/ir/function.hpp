#pragma once

#include "ir/type.hpp"
#include "support/arena_vector.hpp"

namespace spvlower {

struct Function;

struct Edge {
  Block* to;
  uint32_t slot;  // The source's index in `to->predecessors`, and so in each phi's operands.
};

// SPIR-V's block, merge instruction included. Only rewrite/cfg_editor.hpp changes its edges.
struct Block : Node {
  explicit Block(Arena& arena)
      : phis(arena),
        body(arena),
        predecessors(arena),
        unreachable_predecessors(arena),
        successors(arena) {}

  Function* function = nullptr;
  ArenaVector<Value> phis;  // Operand i of a phi comes from predecessors[i].
  ArenaVector<Value> body;
  Value merge = nullptr;
  Value terminator = nullptr;

  ArenaVector<Block*> predecessors;
  ArenaVector<Block*> unreachable_predecessors;  // Phis take no operand for these.
  ArenaVector<Edge> successors;
  Block* next_inserted = nullptr;  // Laid out after this one, but not yet in Function::blocks.

  // Computed by analyze_control_flow, and kept here because the builder reads them for every value.
  Block* dominator = nullptr;  // The immediate one.
  Block* loop = nullptr;       // The header of the innermost loop that the block is in.
  uint32_t dominator_depth = 0;
  uint32_t layout_index = 0;               // In Function::blocks.
  uint32_t preorder_index = kUnreachable;  // In Function::order.
  uint32_t last_dominated = 0;             // The highest preorder index that the block dominates.

  static constexpr uint32_t kUnreachable = ~0U;

  bool reachable() const { return preorder_index != kUnreachable; }
  bool is_loop_header() const { return merge != nullptr && merge->op == Op::LoopMerge; }
  bool dominates(const Block* other) const {
    return preorder_index <= other->preorder_index && other->preorder_index <= last_dominated;
  }

  template <class Visit>
  void for_each_instruction(Visit visit) const {
    for (Value phi : phis) visit(phi);
    for (Value instruction : body) visit(instruction);
    if (merge != nullptr) visit(merge);
    visit(terminator);
  }
};

// OpFunction: the type is the return type, and the operands are the control and the function type.
struct Function : Node {
  explicit Function(Arena& arena)
      : parameters(arena), variables(arena), blocks(arena), order(arena) {}

  ArenaVector<Value> parameters;
  ArenaVector<Value> variables;
  ArenaVector<Block*> blocks;  // In layout order; the entry first.
  // The reachable blocks in dominator-tree preorder, each after its forward predecessors.
  ArenaVector<Block*> order;
  // Of all its values at the last dead-code elimination, so that passes can skip the function.
  TypeFlags reachable_type_flags = 0;
  uint16_t float_environment = 0;   // Which float controls its code runs under; 0 for the default.
  bool is_helper = false;           // Made by the compiler, to emulate an operation.
  bool has_stale_analyses = false;  // Edited since analyze_control_flow last ran.

  Type* signature() const { return static_cast<Type*>(operand(1)); }

  template <class Visit>
  void for_each_instruction(Visit visit) const {
    for (Value variable : variables) visit(variable);
    for (const Block* block : blocks) block->for_each_instruction(visit);
  }
};

inline Block* as_block(Value value) { return static_cast<Block*>(value); }
inline Function* as_function(Value value) { return static_cast<Function*>(value); }

}  // namespace spvlower
