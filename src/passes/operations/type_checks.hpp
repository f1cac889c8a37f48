#pragma once

#include "analysis/verifier.hpp"
#include "ir/type_rules.hpp"

// The verifier does not model images, subgroup operations or vendor instructions, so their
// lowerings check the operands that they read.
namespace spvlower {

inline void require_operand_count(const Module& module, const Node& node, size_t minimum) {
  if (node.operand_count >= minimum) return;
  reject_node(module, node,
              concat("it has ", node.operand_count, " operands; expected at least ", minimum));
}

inline void require_operand(const Module& module, const Node& node, size_t position, bool is_valid,
                            std::string_view expected) {
  if (!is_valid) reject_node(module, node, describe_operand_mismatch(node, position, expected));
}

inline void require_result(const Module& module, const Node& node, bool is_valid,
                           std::string_view expected) {
  if (!is_valid) reject_node(module, node, describe_result_mismatch(node, expected));
}

// Operands from `first` up to `end` have the result's type, which is a scalar or vector of
// `scalar`.
inline void require_uniform_type(const Module& module, const Node& node, Scalar scalar,
                                 size_t first, size_t end) {
  require_operand_count(module, node, end);
  require_result(
      module, node, node.type->scalar == scalar && !node.type->is_bool() && scalar != Scalar::kNone,
      scalar == Scalar::kFloat ? "a float scalar or vector" : "an integer scalar or vector");
  for (size_t position = first; position < end; ++position) {
    require_operand(module, node, position, node.operand(position)->type->same_shape(node.type),
                    "the result type");
  }
}

// subgroup.cpp: the value and the result of an arithmetic or bitwise reduction.
void check_reduction_types(const Module& module, const Node& node);

inline bool is_ballot(const Type* type) {
  return type->is_int() && type->width == 32 && type->component_count == 4;
}

}  // namespace spvlower
