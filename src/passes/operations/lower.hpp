#pragma once

#include "rewrite/builder.hpp"

// The Lowerings that passes give to their Builder.
namespace spvlower {

// The lowerings that apply to instructions whose types stay.
inline constexpr Lowerings kInstructionLowerings =
    (kOperationClasses & ~kAnyVec3) | kDotProduct | kSubgroupExtendedTypes;

// Rewrites an operation on a lowered type, or of a lowered class, into others. Values keep their
// types: the remaining uses of a lowered type only move bits, and type legalization removes them.
Value lower_operation(Builder& builder, const Node& node);

// Expands what is kept until simplification is complete, as it may cancel: pseudo-operations and
// packing bitcasts.
Value lower_for_output(Builder& builder, const Node& node);

// Throws with the reason why an atomic on a lowered type has no lowering.
[[noreturn]] void reject_atomic(const Module& module, const Node& atomic);

// The types whose pure SPIR-V instructions each of the two may change.
TypeFlags get_types_lowered_by_operations(const LoweringPlan& plan);
TypeFlags get_types_lowered_for_output(const LoweringPlan& plan);

}  // namespace spvlower
