#pragma once

#include <vector>

#include "emulate/values.hpp"

namespace spvlower {

// The built-in words that subgroup emulation reads. Each is a private variable that the entry
// points initialize, because a function may be reached from stages with different input variables.
class SubgroupInputs {
 public:
  // SubgroupSize, SubgroupLocalInvocationId, SubgroupId or NumSubgroups.
  Int load(Builder& builder, BuiltIn builtin);
  Int load_size(Builder& builder) { return load(builder, BuiltIn::SubgroupSize); }
  Int load_lane(Builder& builder) { return load(builder, BuiltIn::SubgroupLocalInvocationId); }

  // Any subgroup built-in, the masks included.
  Value compute_builtin(Builder& builder, BuiltIn builtin);

  // Declares the variable on first use.
  Value get_variable(Module& module, BuiltIn builtin);

  // Emits the initialization of every variable that has been declared.
  void initialize(Builder& builder, const Node& entry_point) const;

 private:
  std::vector<std::pair<BuiltIn, Value>> variables_;
};

// A global variable without an initializer.
Value add_emulation_variable(Module& module, StorageClass storage, Type* type,
                             std::string_view name);

// An OpSpecConstantOp on two words.
Value add_spec_expression(Module& module, Op op, Value a, Value b);

// The number of invocations in a workgroup, as a constant or a specialization constant.
Value get_workgroup_invocation_count(Module& module, const Node& entry_point);

Int load_builtin_word(Builder& builder, ExecutionModel model, BuiltIn builtin);

}  // namespace spvlower
