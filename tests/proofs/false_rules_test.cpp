#include <gmock/gmock.h>

#include <set>

#include "proofs/prover.hpp"
#include "proofs/rule_prover.hpp"

namespace spvlower::proofs {
namespace {

using testing::HasSubstr;

#include "false_rules.inc"

TEST(Prover, RefutesEveryFalseRule) {
  std::set<unsigned> lines;
  for (const Rule& rule : kRules) lines.insert(rule.line);
  for (const unsigned line : lines)
    EXPECT_THAT(refute_rule({kTerms, kRules}, line), HasSubstr("false for")) << "line " << line;
}

TEST(Prover, LooksBeyondTheListedCases) {
  z3::context z3;
  const Cases cases{z3.bv_const("n", 8), {0, 1}};
  EXPECT_THAT(refute_by_cases(cases.variable != 1, {&cases, 1}), HasSubstr("n=#x01"));
  EXPECT_THAT(refute_by_cases(cases.variable != 2, {&cases, 1}), HasSubstr("n=#x02"));
}

TEST(Prover, SamplesReachTheEdges) {
  z3::context z3;
  z3::expr_vector variables(z3);
  variables.push_back(z3.bv_const("a", 64));
  EXPECT_THAT(refute_by_samples(z3::ult(variables[0], -3), variables), HasSubstr("false for"));
}

}  // namespace
}  // namespace spvlower::proofs
