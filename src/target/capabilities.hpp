#pragma once

#include <string_view>

#include "spirv/grammar.hpp"
#include "target/lowerings.hpp"

// Which lowering removes which capability or extension.
namespace spvlower {

// Each of these lowerings removes the capability. Empty if none does.
Lowerings get_removing_lowerings(Capability capability);

// After these lowerings, the extension is needed only for capabilities that remain.
Lowerings get_removing_lowerings(std::string_view extension);

// The lowerings of everything that the capability allows, directly or by implication.
Lowerings get_allowed_lowerings(Capability capability);

// Int64Atomics and the capabilities of float atomics.
inline bool is_atomic_capability(Capability capability) {
  return (get_removing_lowerings(capability) & (kFloatAtomics | kInt64Atomics)).any();
}

constexpr bool is_subgroup_operation(Op op) {
  return (op >= Op::GroupNonUniformElect && op <= Op::GroupNonUniformQuadSwap) ||
         op == Op::GroupNonUniformRotateKHR || op == Op::GroupNonUniformPartitionNV;
}

constexpr bool is_float_control(Capability capability) {
  return capability >= Capability::DenormPreserve && capability <= Capability::RoundingModeRTZ;
}

constexpr bool is_float_control(ExecutionMode mode) {
  return mode >= ExecutionMode::DenormPreserve && mode <= ExecutionMode::RoundingModeRTZ;
}

}  // namespace spvlower
