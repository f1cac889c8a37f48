#pragma once

#include <array>
#include <optional>

#include "ir/module.hpp"

// Queries and edits of OpEntryPoint and its interface.
namespace spvlower {

inline ExecutionModel get_execution_model(const Node& entry_point) {
  return static_cast<ExecutionModel>(entry_point.literal(0));
}
inline Function* get_entry_function(const Node& entry_point) {
  return as_function(entry_point.operand(1));
}
inline std::span<Value> get_interface(const Node& entry_point) {
  return entry_point.operands().subspan(3);
}

std::optional<BuiltIn> find_builtin(const Node& node);

// Each dimension as a literal, a constant or a specialization constant. Nothing if the entry point
// declares no workgroup size, or if the WorkgroupSize built-in is not a composite of scalars.
std::optional<std::array<Value, 3>> find_workgroup_size(const Module& module,
                                                        const Node& entry_point);

// A new global variable, in the interface of each entry point of `model` where SPIR-V requires
// that.
Value add_global_variable(Module& module, ExecutionModel model, StorageClass storage, Type* type,
                          std::string_view name);

// The input variable of the built-in for every entry point of `model`, declared with `type` if the
// module has none. An existing one may differ from `type` in signedness.
Value get_builtin_input(Module& module, ExecutionModel model, BuiltIn builtin, Type* type);

}  // namespace spvlower
