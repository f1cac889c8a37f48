#pragma once

#include <z3++.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Each of these returns nothing if the claim holds. Otherwise it returns "false for" and values of
// the variables, or "undecided" if Z3 ran out of steps, which unlike seconds are the same anywhere.
namespace spvlower::proofs {

std::string refute(const z3::expr& claim);
std::string refute_over_reals(const z3::expr& claim);

struct Cases {
  z3::expr variable;
  std::vector<uint64_t> values;
};

// Still for all values, but takes the listed ones singly, as constants simplify where Z3 is slow.
std::string refute_by_cases(const z3::expr& claim, std::span<const Cases> splits);

// No proof: only tries seeded values.
std::string refute_by_samples(const z3::expr& claim, const z3::expr_vector& variables);

}  // namespace spvlower::proofs
