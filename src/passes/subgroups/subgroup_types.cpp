#include "passes/subgroups/subgroup_types.hpp"

#include "emulate/subgroup/categories.hpp"
#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"
#include "passes/operations/type_checks.hpp"

namespace spvlower {

void check_subgroup_types(const Module& module, const Node& node) {
  if (touches_opaque_type(node))
    cannot_lower(module, node, "subgroup emulation supports only core scalar and vector types");
  const auto is_bool = [](const Type* type) { return type->is_bool() && type->is_scalar(); };
  const auto is_index = [](const Type* type) { return type->is_int() && type->is_scalar(); };
  const auto check = [&](size_t position, bool (*is_valid)(const Type*), const char* expected) {
    require_operand_count(module, node, position + 1);
    require_operand(module, node, position, is_valid(node.operand(position)->type), expected);
  };
  const auto check_value_and_indexes = [&](size_t position) {
    check(
        position, [](const Type* type) { return type->component_count != 0; },
        "a scalar or vector");
    if (node.op != Op::GroupNonUniformAllEqual) {
      require_operand(module, node, position, node.operand(position)->type == node.type,
                      "the result type");
    }
    while (++position < node.operand_count) check(position, is_index, "an integer scalar");
  };
  if (is_subgroup_reduction(node.op)) {
    check_value_and_indexes(2);
    if (node.op >= Op::GroupNonUniformLogicalAnd)
      require_result(module, node, node.type->is_bool(), "a bool scalar or vector");
    else
      check_reduction_types(module, node);
    if (node.literal(1) == std::to_underlying(GroupOperation::ClusteredReduce))
      require_operand_count(module, node, 4);
    return;
  }
  switch (node.op) {
    case Op::GroupNonUniformElect: break;
    case Op::GroupNonUniformAll:
    case Op::GroupNonUniformAny: check(1, is_bool, "bool"); break;
    case Op::GroupNonUniformAllEqual: check_value_and_indexes(1); break;
    case Op::GroupNonUniformBallotBitExtract:
      check(2, is_index, "an integer scalar");
      [[fallthrough]];
    case Op::GroupNonUniformInverseBallot: check(1, is_ballot, "u32x4"); break;
    case Op::GroupNonUniformBallot:
      check(1, is_bool, "bool");
      return require_result(module, node, is_ballot(node.type), "u32x4");
    case Op::GroupNonUniformBallotBitCount:
    case Op::GroupNonUniformBallotFindLSB:
    case Op::GroupNonUniformBallotFindMSB:
      check(node.operand_count - 1, is_ballot, "u32x4");
      return require_result(module, node, is_index(node.type), "an integer scalar");
    default: return check_value_and_indexes(1);
  }
  require_result(module, node, is_bool(node.type), "bool");
}

}  // namespace spvlower
