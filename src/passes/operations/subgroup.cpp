#include "emulate/subgroup/categories.hpp"
#include "emulate/subgroup/exchange.hpp"
#include "emulate/subgroup/reduction.hpp"
#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "passes/operations/families.hpp"
#include "passes/operations/type_checks.hpp"

namespace spvlower {
namespace {

bool needs_32_bit_form(const Builder& builder, const Type* type) {
  return builder.plan().lowers_type(type) || (builder.plan().lowers(kSubgroupExtendedTypes) &&
                                              (type->type_flags & kExtendedTypes) != 0);
}

// The value follows the scope, or an extended instruction's set and number.
GroupInstruction make_group_instruction(const Module& module, const Node& node) {
  const bool has_scope =
      node.op != Op::SubgroupFirstInvocationKHR && node.op != Op::SubgroupReadInvocationKHR &&
      node.op != Op::SubgroupAllEqualKHR && node.op != Op::GroupNonUniformPartitionNV;
  const size_t position = node.op == Op::ExtInst ? kFirstExtendedOperand : has_scope ? 1 : 0;
  require_operand_count(module, node, position + 1);
  require_operand(module, node, position, node.operand(position)->type->component_count != 0,
                  "a scalar or vector");
  return {node, position};
}

}  // namespace

void check_reduction_types(const Module& module, const Node& node) {
  const bool is_float =
      get_op_info(Reduction(node).reducer().combine).signature == Signature::kFloatArithmetic;
  require_uniform_type(module, node, is_float ? Scalar::kFloat : Scalar::kInt, 2, 3);
}

Value lower_group_move(Builder& builder, const Node& node) {
  const GroupInstruction instruction = make_group_instruction(builder.module(), node);
  require_result(builder.module(), node, node.type == instruction.value()->type,
                 "the type of the value");
  if (!needs_32_bit_form(builder, node.type)) return nullptr;
  return emulate_group_move(builder, instruction);
}

Value lower_all_equal(Builder& builder, const Node& node) {
  const GroupInstruction instruction = make_group_instruction(builder.module(), node);
  require_result(builder.module(), node, node.type == builder.module().bool_type(), "bool");
  if (!needs_32_bit_form(builder, instruction.value()->type)) return nullptr;
  return emulate_all_equal(builder, instruction);
}

Value lower_partition(Builder& builder, const Node& node) {
  const GroupInstruction instruction = make_group_instruction(builder.module(), node);
  require_result(builder.module(), node, is_ballot(node.type), "u32x4");
  return emulate_partition(builder, instruction);
}

Value lower_reduction(Builder& builder, const Node& node) {
  const Module& module = builder.module();
  const Reduction reduction(node);
  check_reduction_types(module, node);
  if (reduction.is_clustered() || reduction.is_partitioned()) {
    require_operand_count(module, node, 4);
    const Type* type = node.operand(3)->type;
    if (reduction.is_clustered()) {
      require_operand(module, node, 3, type->is_int() && type->is_scalar(), "an integer scalar");
    } else {
      require_operand(module, node, 3, is_ballot(type), "u32x4");
    }
  }
  return needs_32_bit_form(builder, node.type) ? emulate_reduction(builder, reduction) : nullptr;
}

// Operands: the input value, the value to write, and the invocation that receives it.
Value lower_write_invocation(Builder& builder, const Node& node) {
  Module& module = builder.module();
  constexpr size_t kInput = kFirstExtendedOperand;
  require_uniform_type(module, node, node.type->scalar, kInput, kInput + 2);
  Values operands(node.operands());
  operands[kInput] = module.u32(0);
  operands[kInput + 1] = module.u32(1);
  const Bool is_written = as_int(builder, builder.emit(node.op, module.uint_type(), operands)) != 0;
  return builder.emit(Op::Select, node.type,
                      {builder.splat(is_written.value, node.type->component_count),
                       node.operand(kInput + 1), node.operand(kInput)});
}

// Counts the bits of a 64-bit mask below the invocation's own, as a scan of a ballot does.
Value lower_mbcnt(Builder& builder, const Node& node) {
  Module& module = builder.module();
  require_operand_count(module, node, kFirstExtendedOperand + 1);
  Value mask = node.operand(kFirstExtendedOperand);
  require_result(module, node, node.type->is_int() && node.type->is_scalar(), "an integer scalar");
  require_operand(module, node, kFirstExtendedOperand,
                  mask->type->is_int() && mask->type->is_scalar(), "an integer scalar");
  if (mask->type->width != 64) return lower_by_widening(builder, node);
  if (module.version < spirv_version(1, 3)) {
    cannot_lower(module, node,
                 "the 32-bit equivalent of MbcntAMD is OpGroupNonUniformBallotBitCount, which "
                 "needs SPIR-V 1.3; compile the shader for Vulkan 1.1 or later");
  }
  module.require(Capability::GroupNonUniformBallot);
  const U64 words = split(builder, mask);
  Value ballot = builder.construct(module.uint_type(32, 4),
                                   {words.lo.value, words.hi.value, module.u32(0), module.u32(0)});
  Value count =
      builder.emit(Op::GroupNonUniformBallotBitCount, module.uint_type(),
                   {module.u32(std::to_underlying(Scope::Subgroup)),
                    module.literal(std::to_underlying(GroupOperation::ExclusiveScan)), ballot});
  return zero_extend(as_int(builder, count), node.type->width).value;
}

}  // namespace spvlower
