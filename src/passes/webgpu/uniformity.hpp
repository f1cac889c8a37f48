#pragma once

#include <unordered_set>
#include <vector>

#include "passes/webgpu/variable_uses.hpp"

namespace spvlower {

class ConstructTree;

// Which blocks all invocations of a workgroup reach together, and which values they agree on. It is
// a dependence graph over values, variables and blocks, never more optimistic than WGSL's analysis
// of the text that the writer prints. In particular, control flow does not reconverge after a
// construct that a break, continue or return may leave.
class Uniformity {
 public:
  enum class Rules : uint8_t {
    kWgsl,
    // What holds in an execution without data races: loads from one address give one value.
    kActual,
  };

  // The branches of `uniform_branches` are taken to be uniform, whatever their conditions.
  Uniformity(const Module& module, const VariableUses& uses, Rules rules,
             const std::unordered_set<const Block*>& uniform_branches = {});

  bool is_uniform(const Node* value_or_block) const {
    return !is_divergent_[value_or_block->index];
  }

  // The blocks whose non-uniform branch makes one of `blocks` non-uniform.
  std::unordered_set<const Block*> find_causes(const std::vector<Block*>& blocks) const;

 private:
  struct Dependence {
    const Node* source;
    const Node* dependent;
  };

  void add_function(const Function& function, bool is_entry_point);
  void add_instruction(const Node& instruction, bool is_entry_point);
  void add_call(const Node& call);
  bool is_uniform_load(const Node& variable, const Node& load, bool is_entry_point) const;
  void add_control_dependences(const Function& function, const ConstructTree& tree);
  void add_dependence(const Node* source, const Node* dependent);
  void propagate();

  const VariableUses& uses_;
  Rules rules_;
  bool has_volatile_;
  std::vector<Dependence> dependences_;
  std::vector<const Node*> divergent_;
  std::vector<bool> is_divergent_;
  NodeMap<const Node*> roots_;  // The variable or parameter that a pointer leads into.
};

}  // namespace spvlower
