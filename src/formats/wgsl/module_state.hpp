#pragma once

#include <set>
#include <string>
#include <vector>

#include "formats/wgsl/types.hpp"
#include "passes/webgpu/variable_uses.hpp"

namespace spvlower::wgsl {

// What the parts of the writer share while they print one module.
struct ModuleState {
  explicit ModuleState(const Module& printed)
      : module(printed), uses(printed), types(printed, global_scope), names(printed.node_count()) {}

  std::string& get_name(const Node* node) { return names[node->index]; }

  const Module& module;
  const VariableUses uses;
  NameScope global_scope;
  TypeWriter types;
  std::vector<std::string> names;  // By node; empty for a value that is printed at its use.

  std::set<std::string_view> extensions;         // For `enable`.
  std::set<std::string_view> language_features;  // For `requires`.
  bool uses_derivatives = false;
};

}  // namespace spvlower::wgsl
