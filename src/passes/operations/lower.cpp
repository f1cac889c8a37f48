#include "passes/operations/lower.hpp"

#include "emulate/float/half.hpp"
#include "emulate/subgroup/categories.hpp"
#include "ir/diagnostics.hpp"
#include "passes/operations/classes.hpp"
#include "passes/operations/families.hpp"
#include "passes/operations/indexes.hpp"
#include "passes/operations/instruction_table.hpp"
#include "rewrite/helper_function.hpp"

namespace spvlower {
namespace {

// A conversion gains little from the known bits of its operand, and shaders have many.
constexpr uint32_t kInlineHalfConversions = 1;
constexpr HelperKind kHalfConversion{"half_conversion"};

// Narrow types are widened first; the 64-bit lowerings then apply to the widened instructions.
Value lower_componentwise(Builder& builder, const Node& node, TypeFlags lowered) {
  if ((lowered & (kHasInt16 | kHasInt8)) != 0) return lower_narrow_int(builder, node);
  if ((lowered & kHasFloat16) != 0) return lower_float16(builder, node);
  if (node.type->is_vector()) return scalarize(builder, node);
  if ((lowered & kHasFloat64) == 0) return lower_int64(builder, node);
  if (Value result = lower_float64_to_pairs(builder, node)) return result;
  if (node.op == Op::Select) return lower_int64(builder, node);
  Value result = lower_float64(builder, node);
  return result != nullptr ? result : expand_float_formula(builder, node);
}

Value lower_type(Builder& builder, const Node& node, TypeFlags lowered) {
  const InstructionRule rule = get_instruction_rule(node);
  if (Value result = lower_index_operands(builder, node, rule.first_index)) return result;
  if (touches_opaque_type(node)) return lower_opaque_conversion(builder, node);
  if (rule.lower != nullptr) {
    if (Value result = rule.lower(builder, node)) return result;
  }
  if (node.op == Op::Select && node.type->width != 64) return nullptr;
  const OpInfo& info = get_op_info(node.op);
  if (info.is_componentwise()) return lower_componentwise(builder, node, lowered);
  switch (info.signature) {
    case Signature::kNotModelled: return nullptr;
    case Signature::kIntPair: return split_extended_op(builder, node);
    case Signature::kFloatPair: return lower_frexp_or_modf(builder, node);
    case Signature::kIntDot: return expand_int_dot(builder, node);
    case Signature::kReinterpret: return lower_bitcast(builder, node);
    case Signature::kStructural: return lower_wide_vector(builder, node);
    default:
      return (lowered & kHasFloat16) != 0 ? lower_float16(builder, node)
                                          : expand_linear_algebra(builder, node);
  }
}

// A group operation on a type that the target has only outside group operations.
Value lower_extended_type(Builder& builder, const Node& node) {
  if (!builder.plan().lowers(kSubgroupExtendedTypes) ||
      (get_used_type_flags(node) & kExtendedTypes) == 0 || touches_opaque_type(node))
    return nullptr;
  const Lowering lower = get_instruction_rule(node).lower;
  const bool is_group_operation = lower == lower_group_move || lower == lower_reduction ||
                                  lower == lower_all_equal || lower == lower_partition ||
                                  lower == lower_write_invocation;
  return is_group_operation ? lower(builder, node) : nullptr;
}

Value lower_class(Builder& builder, const Node& node, Lowerings classes) {
  if ((classes & kInt64Classes) != 0)
    return node.type->is_vector() ? scalarize(builder, node) : lower_int64(builder, node);
  if (classes == kCarry) return split_extended_op(builder, node);
  if ((classes & kPack) == 0) return expand_float_formula(builder, node);
  return get_op_info(node.op).signature == Signature::kReinterpret ? nullptr
                                                                   : expand_packing(builder, node);
}

template <class From, class To>
Value expand_half_operation(Builder& builder, const Node& node, To (*expand)(From)) {
  return inline_or_call(
      builder, {kHalfConversion, {std::to_underlying(node.op), node.type->component_count}},
      kInlineHalfConversions, node.type, node.operands(),
      [&](Builder& inner, Operands operands) { return expand(From{{&inner, operands[0]}}).value; });
}

}  // namespace

void reject_atomic(const Module& module, const Node& atomic) {
  cannot_lower(module, atomic,
               (get_used_type_flags(atomic) & kHasWide) != 0
                   ? "a 64-bit atomic cannot be built from 32-bit ones"
                   : "this narrow atomic cannot be built from a 32-bit compare-and-swap");
}

TypeFlags get_types_lowered_for_output(const LoweringPlan& plan) {
  return plan.lowers(kOperationClasses) ? kAllTypeFlags : 0;
}

TypeFlags get_types_lowered_by_operations(const LoweringPlan& plan) {
  if (plan.lowers(kOperationClasses | kDotProduct)) return kAllTypeFlags;
  return plan.lowered_types() | plan.lowered_storage() | kHasAddress;
}

Value lower_operation(Builder& builder, const Node& node) {
  const LoweringPlan& plan = builder.plan();
  if (node.op == Op::ConvertPtrToU || node.op == Op::ConvertUToPtr)
    return lower_address_conversion(builder, node);
  if (node.op == Op::ExtInst && get_instruction_rule(node).lower == lower_debug_printf)
    return lower_debug_printf(builder, node);  // It prints addresses too.
  if (node.op == Op::FConvert && node.has(kNoSimplify)) {
    if (Value result = lower_directed_rounding(builder, node)) return result;
  }
  if (const auto lowered = static_cast<TypeFlags>(get_used_type_flags(node) & plan.lowered_types());
      lowered != 0) {
    if (Value result = lower_type(builder, node, lowered)) return result;
  }
  if (!plan.lowers(kInstructionLowerings)) return nullptr;
  if (get_op_info(node.op).signature == Signature::kIntDot && plan.lowers(kDotProduct))
    return touches_opaque_type(node) ? nullptr : expand_int_dot(builder, node);
  if (Value result = lower_extended_type(builder, node)) return result;
  const Lowerings classes = get_operation_class(node) & plan.lowered;
  return classes != 0 ? lower_class(builder, node, classes) : nullptr;
}

Value lower_for_output(Builder& builder, const Node& node) {
  switch (node.op) {
    case Op::Carry:
    case Op::Borrow:
    case Op::UMulHigh:
    case Op::SMulHigh: return expand_high_result(builder, node);
    case Op::HalfToFloat: return expand_half_operation(builder, node, expand_half_to_float);
    case Op::FloatToHalf: return expand_half_operation(builder, node, expand_float_to_half);
    case Op::RoundToHalf: return expand_half_operation(builder, node, expand_round_to_half);
    default: break;
  }
  const LoweringPlan& plan = builder.plan();
  if (!plan.lowers(kOperationClasses)) return nullptr;
  const Lowerings classes = get_operation_class(node) & plan.lowered;
  if (classes == 0) return nullptr;
  return get_op_info(node.op).signature == Signature::kReinterpret
             ? expand_packing_bitcast(builder, node)
             : lower_class(builder, node, classes);
}

}  // namespace spvlower
