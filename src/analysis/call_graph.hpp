#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/module.hpp"

namespace spvlower {

// Which functions call which. A function that an instruction names in any other way counts as
// called too. It is valid until a call is added or removed.
class CallGraph {
 public:
  // Rejects recursion, which Vulkan forbids.
  explicit CallGraph(const Module& module);

  // Each function once, in the order of its first use.
  const std::vector<Function*>& get_callees(const Function& caller) const {
    return callees_.at(&caller);
  }

  // Every function of the module, each before all that it calls.
  const std::vector<Function*>& get_topological_order() const { return order_; }

 private:
  std::unordered_map<const Function*, std::vector<Function*>> callees_;
  std::vector<Function*> order_;
};

// The functions that contain an instruction that `matches` accepts, or call one that does.
std::unordered_set<const Node*> find_functions_reaching(const Module& module,
                                                        FunctionRef<bool(const Node&)> matches);

}  // namespace spvlower
