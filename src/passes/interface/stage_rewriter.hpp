#pragma once

#include <deque>

#include "ir/node_map.hpp"
#include "passes/interface/stage_access.hpp"
#include "rewrite/rebuild.hpp"

namespace spvlower {

// Redirects every use of replaced stage variables to their new variables.
class StageRewriter : Rewriter {
 public:
  explicit StageRewriter(Context& context) : context_(context), module_(context.module) {
    affected_types = kHasHandle;
  }

  // `new_variables` take the position of `old` in Module::globals and in the entry points, used or
  // not, because they take part in interface matching.
  void add_replacement(const Node& old, StageVariable variable, Operands new_variables);

  // Rewrites the functions whose values reach `types`, and updates the module's lists.
  void rewrite_module(TypeFlags types);

 private:
  struct Range {
    size_t first = 0;
    size_t count = 0;
  };

  void begin(Builder& builder) override { builder_ = &builder; }
  Value rewrite(Node& node) override;
  void leave(Block& block) override;

  bool is_tracked(const Node* node) const { return pointer_by_node_.get(node) != nullptr; }
  [[noreturn]] void reject_pointer_use(const Node& user) const;
  std::vector<Value> expand_variables(Operands nodes) const;

  Context& context_;
  Module& module_;
  Builder* builder_ = nullptr;
  std::deque<StageVariable> variables_;
  std::deque<StagePointer> pointers_;
  NodeMap<const StagePointer*> pointer_by_node_;
  std::vector<Value> new_variables_;
  NodeMap<Range> range_by_variable_;  // Into `new_variables_`.
};

}  // namespace spvlower
