#include "passes/legalize/version_walk.hpp"

#include "ir/node_map.hpp"

namespace spvlower {

void for_each_reachable_node(const Module& module, FunctionRef<void(Node&)> visit) {
  NodeMap<uint8_t> is_visited(module.node_count());
  Values worklist;
  const auto push_node = [&](Value node) {
    if (node->op != Op::Literal && std::exchange(is_visited[node], 1) == 0)
      worklist.push_back(node);
  };
  const auto visit_from = [&](Value root) {
    for (push_node(root); !worklist.empty();) {
      Node& node = *worklist.back();
      worklist.pop_back();
      visit(node);
      push_node(node.type);
      for (Value operand : node.operands()) push_node(operand);
      for (const Annotation* annotation = node.annotations; annotation != nullptr;
           annotation = annotation->next) {
        for (Value operand : annotation->operands) push_node(resolve_replacement(operand));
      }
    }
  };
  std::ranges::for_each(module.globals, visit_from);
  std::ranges::for_each(module.execution_modes, visit_from);
  for (Function* function : module.functions) {
    visit_from(function);
    std::ranges::for_each(function->parameters, visit_from);
    function->for_each_instruction(visit_from);
  }
}

void erase_annotations(Node& node, FunctionRef<bool(const Annotation&)> is_erased) {
  for (Annotation** link = &node.annotations; *link != nullptr;) {
    if (is_erased(**link)) {
      *link = (*link)->next;
    } else {
      link = &(*link)->next;
    }
  }
}

}  // namespace spvlower
