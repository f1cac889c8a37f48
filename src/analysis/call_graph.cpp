#include "analysis/call_graph.hpp"

#include <ranges>

#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"

namespace spvlower {

CallGraph::CallGraph(const Module& module) {
  struct Callers {
    size_t count = 0;
    const Function* latest = nullptr;
  };
  std::unordered_map<const Function*, Callers> callers;
  for (const Function* function : module.functions) {
    std::vector<Function*>& callees = callees_[function];
    function->for_each_instruction([&](Value instruction) {
      for (Value operand : instruction->operands()) {
        if (operand->op != Op::Function || is_debug_info(*instruction)) continue;
        Callers& known = callers[as_function(operand)];
        if (std::exchange(known.latest, function) == function) continue;
        ++known.count;
        callees.push_back(as_function(operand));
      }
    });
  }
  for (Function* function : module.functions) {
    if (callers[function].count == 0) order_.push_back(function);
  }
  for (size_t index = 0; index < order_.size(); ++index) {
    for (Function* callee : callees_[order_[index]]) {
      if (--callers[callee].count == 0) order_.push_back(callee);
    }
  }
  for (const Function* function : module.functions) {
    if (callers[function].count != 0)
      malformed(describe(module, *function), ": it is reached by a recursive call");
  }
}

std::unordered_set<const Node*> find_functions_reaching(const Module& module,
                                                        FunctionRef<bool(const Node&)> matches) {
  std::unordered_set<const Node*> found;
  const CallGraph graph(module);
  for (const Function* function : graph.get_topological_order() | std::views::reverse) {
    bool reaches = std::ranges::any_of(graph.get_callees(*function),
                                       [&](const Node* callee) { return found.contains(callee); });
    function->for_each_instruction([&](Value instruction) { reaches |= matches(*instruction); });
    if (reaches) found.insert(function);
  }
  return found;
}

}  // namespace spvlower
