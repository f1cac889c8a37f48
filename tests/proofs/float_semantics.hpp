#pragma once

#include "proofs/semantics.hpp"

// The part of the semantics that concerns floats, and what it shares with the rest.
namespace spvlower::proofs {

bool is_float_operation(Op op);

// Rounds to nearest even and keeps subnormals; on real numbers, nothing rounds. The result does not
// yet include the operands' poison.
Component evaluate_float_op(Op op, unsigned width, const Components& operands);

// Unlike a comparison, this tells the zeros apart and holds between NaNs.
inline z3::expr is_same(const z3::expr& a, const z3::expr& b) {
  return z3::to_expr(a.ctx(), Z3_mk_eq(a.ctx(), a, b));
}

inline z3::expr make_bit(const z3::expr& condition) {
  return z3::ite(condition, condition.ctx().bv_val(1, 1), condition.ctx().bv_val(0, 1));
}

[[noreturn]] void reject_unmodelled_op(Op op);

}  // namespace spvlower::proofs
