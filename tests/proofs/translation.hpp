#pragma once

#include <map>

#include "proofs/semantics.hpp"

namespace spvlower::proofs {

// The semantics of straight-line IR. A parameter is any value that agrees with its known bits.
class Translation {
 public:
  explicit Translation(z3::context& z3) : z3_(z3), inputs_(z3), assumptions_(z3) {}

  // The scalars that make up a value, in order.
  const Components& get_components(Value value);

  // The variables, and what the parameters' known bits say of them.
  const z3::expr_vector& get_inputs() const { return inputs_; }
  z3::expr get_assumptions() const { return z3::mk_and(assumptions_); }

 private:
  Components translate(const Node& node);
  Components translate_constant(const Node& node);
  Components translate_parameter(const Node& node);
  Components translate_componentwise(Op op, const Type& type, const Node& node);
  Components translate_pair(const ExtendedOp& extended, const Node& node);
  Components translate_bitcast(const Node& node);
  Components translate_wrapping(const Node& node);
  Components concatenate_components(Operands elements);
  z3::expr make_input(const Node& node, size_t component, unsigned width);

  z3::context& z3_;
  z3::expr_vector inputs_;
  z3::expr_vector assumptions_;
  std::map<const Node*, Components> components_;
};

// Whether a component agrees with the known bits of the node that it belongs to.
z3::expr satisfies_node_known_bits(const Node& node, const z3::expr& value);

}  // namespace spvlower::proofs
