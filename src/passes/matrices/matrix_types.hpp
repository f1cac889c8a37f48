#pragma once

#include "passes/types/retype.hpp"

namespace spvlower {

// Maps each cooperative matrix type to an array that has a slot for each element that one lane can
// own, in the smallest team that the device and the workgroup size allow.
class MatrixTypes : public Retyping {
 public:
  explicit MatrixTypes(Context& context);

  ExecutionModel execution_model() const { return execution_model_; }
  // A constant or specialization constant that divides the size of every workgroup.
  Value invocation_multiple() const { return invocation_multiple_; }

  // Matrices have the same type in memory, and no scalar changes.
  Value convert_from_memory(Builder& /*builder*/, Value loaded, Type* /*type*/) override {
    return loaded;
  }
  Value convert_to_memory(Builder& /*builder*/, Value value, Type* /*type*/) override {
    return value;
  }
  Value map_scalar(Value constant, Type* /*type*/) override { return constant; }

 private:
  MemoryKind get_memory_kind(StorageClass /*storage*/) const override { return kAsValue; }
  Type* remap(Type* type, MemoryKind memory_kind) override;

  ExecutionModel execution_model_ = ExecutionModel::GLCompute;
  Value invocation_multiple_;
  Value min_team_size_;
};

// Replaces the constants that hold a matrix or depend on its length by instructions at the start of
// each function that uses them. An array of unknown length has no constants, and a length is not
// known until the shader runs.
void demote_matrix_constants(Module& module, MatrixTypes& types);

// The value of a constant operand that selects what code is generated.
uint32_t get_required_constant(const Module& module, const Node& user, Value operand,
                               std::string_view operand_name);

}  // namespace spvlower
