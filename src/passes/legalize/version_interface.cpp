#include "passes/legalize/version_interface.hpp"

#include <unordered_map>

#include "analysis/call_graph.hpp"
#include "ir/entry_point.hpp"
#include "ir/node_map.hpp"

namespace spvlower {
namespace {

using NodeLists = std::unordered_map<const Node*, std::vector<Value>>;

// Before SPIR-V 1.4, an entry point lists only inputs and outputs.
bool must_be_listed(const Module& module, const Node& variable) {
  return module.version >= spirv_version(1, 4) ||
         is_stage_interface(static_cast<StorageClass>(variable.literal(0)));
}

// The variables that no entry point lists, which include all that passes have added.
std::vector<Value> find_unlisted_variables(const Module& module) {
  NodeMap<uint8_t> is_listed;
  for (const Node* entry_point : module.entry_points) {
    for (const Node* variable : get_interface(*entry_point)) is_listed[variable] = 1;
  }
  std::vector<Value> variables;
  for (Value global : module.globals) {
    if (is_variable(global->op) && is_listed.get(global) == 0 && must_be_listed(module, *global))
      variables.push_back(global);
  }
  return variables;
}

// For each of `variables`, the functions that use it directly.
NodeLists find_using_functions(const Module& module, Operands variables) {
  NodeLists users;
  NodeMap<std::vector<Value>*> users_by_variable;
  for (Value variable : variables) users_by_variable[variable] = &users[variable];
  for (Function* function : module.functions) {
    function->for_each_instruction([&](const Node* instruction) {
      for (const Node* operand : instruction->operands()) {
        std::vector<Value>* functions = users_by_variable.get(operand);
        if (functions != nullptr && (functions->empty() || functions->back() != function))
          functions->push_back(function);
      }
    });
  }
  return users;
}

// For each entry point, those of `variables` that its call tree uses.
NodeLists find_static_uses(const Module& module, Operands variables) {
  NodeLists users = find_using_functions(module, variables);
  NodeLists uses;
  if (module.entry_points.size() == 1) {
    for (Value variable : variables) {
      if (!users[variable].empty()) uses[module.entry_points[0]].push_back(variable);
    }
    return uses;
  }
  // An entry point counts as a caller of its function.
  NodeLists callers;
  const CallGraph call_graph(module);
  for (Function* function : module.functions) {
    for (const Function* callee : call_graph.get_callees(*function))
      callers[callee].push_back(function);
  }
  for (Value entry_point : module.entry_points)
    callers[get_entry_function(*entry_point)].push_back(entry_point);
  NodeMap<const Node*> last_variable;
  for (Value variable : variables) {
    for (std::vector<Value>& worklist = users[variable]; !worklist.empty();) {
      const Node* user = worklist.back();
      worklist.pop_back();
      if (std::exchange(last_variable[user], variable) == variable) continue;
      if (user->op == Op::EntryPoint) uses[user].push_back(variable);
      worklist.append_range(callers[user]);
    }
  }
  return uses;
}

}  // namespace

void update_interface_lists(Module& module) {
  const std::vector<Value> unlisted = find_unlisted_variables(module);
  NodeLists uses = unlisted.empty() ? NodeLists() : find_static_uses(module, unlisted);
  NodeMap<const Node*> last_entry_point;
  for (Value entry_point : module.entry_points) {
    Values operands(entry_point->operands());
    if (const auto added = uses.find(entry_point); added != uses.end())
      operands.append(added->second);
    operands.erase_if([&](const Node* operand) {
      return is_variable(operand->op) &&
             (!must_be_listed(module, *operand) ||
              std::exchange(last_entry_point[operand], entry_point) == entry_point);
    });
    module.set_operands(*entry_point, operands);
  }
}

}  // namespace spvlower
