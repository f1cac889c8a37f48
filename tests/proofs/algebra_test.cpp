#include <gtest/gtest.h>

#include <set>

#include "ir/op_table.hpp"
#include "proofs/rule_prover.hpp"

namespace spvlower::proofs {
namespace {

std::set<unsigned> get_rule_lines(bool inexact) {
  std::set<unsigned> found;
  for (const Rule& rule : kAlgebraRules.rules) {
    if (rule.inexact == inexact) found.insert(rule.line);
  }
  return found;
}

std::string get_line_name(const testing::TestParamInfo<unsigned>& info) {
  return "line_" + std::to_string(info.param);
}

using AlgebraRule = testing::TestWithParam<unsigned>;

TEST_P(AlgebraRule, Holds) { EXPECT_EQ(refute_rule(kAlgebraRules, GetParam()), ""); }

INSTANTIATE_TEST_SUITE_P(Exact, AlgebraRule, testing::ValuesIn(get_rule_lines(false)),
                         get_line_name);
INSTANTIATE_TEST_SUITE_P(OverTheReals, AlgebraRule, testing::ValuesIn(get_rule_lines(true)),
                         get_line_name);

bool is_32_bit_only(Op op) {
  return get_op_info(op).signature == Signature::kBitField || op == Op::BitCount ||
         op == Op::BitReverse || op == Op::GlslFindILsb || op == Op::GlslFindUMsb ||
         op == Op::GlslFindSMsb;
}

void expect_in_vulkan(const Rule& rule, const Term& term) {
  if (term.kind != Term::kOperation) return;
  if (is_32_bit_only(term.op)) {
    EXPECT_EQ(rule.slots[kAlgebraRules.terms[term.operands[0]].slot].widths, 32)
        << "line " << rule.line;
  }
  for (size_t index = 0; index < term.arity; ++index)
    expect_in_vulkan(rule, kAlgebraRules.terms[term.operands[index]]);
}

TEST(AlgebraRules, EmitOnlyWidthsThatVulkanHas) {
  for (const Rule& rule : kAlgebraRules.rules)
    expect_in_vulkan(rule, kAlgebraRules.terms[rule.result]);
}

}  // namespace
}  // namespace spvlower::proofs
