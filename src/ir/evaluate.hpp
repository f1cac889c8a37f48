#pragma once

#include <optional>
#include <span>

#include "ir/module.hpp"

namespace spvlower {

// One component of a component-wise operation, on raw bits. `operand_width` is the first operand's.
// Gives nothing where SPIR-V leaves the result undefined, or where devices may differ from the
// host.
std::optional<uint64_t> evaluate(Op op, unsigned result_width, unsigned operand_width,
                                 std::span<const uint64_t> operands);

// The constant that a component-wise operation gives on known operands, or null.
Value fold_components(Module& module, Op op, Type* type, Operands operands);

// The bits of one component of a known scalar or vector. A scalar serves for every component.
inline uint64_t get_component_bits(Value known, size_t component) {
  return known->has(kSplat) ? known->constant_value() : known->operand(component)->constant_value();
}

}  // namespace spvlower
