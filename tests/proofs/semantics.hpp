#pragma once

#include <z3++.h>

#include <vector>

#include "ir/op_table.hpp"

// The semantics of SPIR-V's component-wise operations, as Z3 terms. Every proof uses this one
// translation.
namespace spvlower::proofs {

struct Component {
  // A bit vector, of one bit for a bool. A float is its bits, an IEEE number or a real number.
  z3::expr value;
  z3::expr poison;     // The value may be anything, and so may whatever is computed from it.
  z3::expr undefined;  // Computing it was undefined behaviour, even if nothing uses it.
};
using Components = std::vector<Component>;

Component make_defined(const z3::expr& value);
unsigned get_width(const z3::expr& value);
z3::expr resize_bits(const z3::expr& bits, unsigned width);  // Truncated, or extended with zeros.

// A real number stays one.
z3::expr get_float(const z3::expr& value);
// Those of a NaN that was computed are any NaN's.
z3::expr get_bits(const z3::expr& value);

// A left shift is also a product with a power of two, which Z3 can regroup with other products.
enum class LeftShift : uint8_t { kMovesBits, kMultiplies };

// The result of `op` at `width` bits. Throws std::invalid_argument if it is not modelled.
Component evaluate_op(Op op, unsigned width, const Components& operands,
                      LeftShift shift = LeftShift::kMovesBits);

// Whether `after` refines `before`: it is the same, or is defined where `before` is not. Any
// NaN refines any other, unless both sides are bits.
z3::expr refines(const Component& after, const Component& before);

// Whether a value agrees with a Node's `possible_ones` and `sign_copies` (64 bits each).
z3::expr satisfies_known_bits(const z3::expr& value, const z3::expr& known, const z3::expr& signs);

}  // namespace spvlower::proofs
