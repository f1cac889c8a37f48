#pragma once

#include "formats/wgsl/statement_tree.hpp"
#include "ir/node_map.hpp"

namespace spvlower::wgsl {

// How an SSA value appears in the text.
enum class Binding : uint8_t {
  kLet,
  kInline,     // Its expression stands at its use.
  kVariable,   // A `var` of an enclosing scope, because a use is outside the defining scope.
  kCopiedPhi,  // A `var` that the edges assign, and a copy that keeps the value meanwhile.
};

// Decides each value's Binding, and adds the variables to the scopes that declare them.
class ValuePlan {
 public:
  explicit ValuePlan(const Module& module) : values_(module.node_count()) {}

  void add_function(const Function& function, Scope& root);

  Binding get_binding(const Node* value) const { return values_.get(value).binding; }
  bool is_used(const Node* value) const { return values_.get(value).use_count != 0; }

 private:
  struct ValueState {
    Scope* definition_scope = nullptr;
    Scope* common_scope = nullptr;  // The innermost that holds the definition and every use.
    const Node* user = nullptr;     // The last; null if that cannot take an inlined expression.
    uint32_t use_count = 0;
    uint32_t epoch = 0;  // The number of side effects between its evaluation and its block's end.
    uint8_t depth = 0;   // In the expression that it is inlined in.
    Binding binding = Binding::kLet;
  };

  void visit_scope(Scope& scope);
  void visit_edge(Scope& scope, const Block& from, const Block& target, bool may_inline);
  void add_use(const Node* value, Scope& scope, const Node* user);
  void add_operand_uses(const Node& instruction, Scope& scope);
  void select_bindings(const Block& block);
  bool can_inline(const Node& value, uint32_t epoch) const;

  NodeMap<ValueState> values_;
};

// Whether the instruction is never a statement: a pointer or a handle is spelled out at each use.
bool is_reference(const Node& instruction);

// The index of `from` among the predecessors of `target`.
uint32_t get_phi_slot(const Block& from, const Block& target);

}  // namespace spvlower::wgsl
