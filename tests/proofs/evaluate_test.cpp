#include "ir/evaluate.hpp"

#include <gtest/gtest.h>

#include "proofs/float_semantics.hpp"
#include "proofs/prover.hpp"
#include "proofs/samples.hpp"
#include "proofs/shapes.hpp"

namespace spvlower::proofs {
namespace {

constexpr int kRounds = 60;

// Half of a float's samples are near whole numbers, where conversions and rounding are
// discontinuous.
uint64_t sample_operand(Samples& samples, const Shape& shape, unsigned width) {
  const bool is_float =
      is_float_operation(shape.op) && get_op_info(shape.op).signature != Signature::kIntToFloat;
  if (!is_float || samples.sample_below(2) == 0) return samples.sample_bits(width);
  const double halves = static_cast<double>(sign_extend(samples.sample_bits(width), width)) / 2;
  return float_bits(width, halves * static_cast<double>(1 + samples.sample_below(4)));
}

// The matcher computes its conditions with `evaluate`, so it must fold every defined integer
// operation.
TEST(Evaluate, AgreesWithTheSemantics) {
  z3::context z3;
  Samples samples;
  int compared = 0;
  for (const Shape& shape : enumerate_shapes()) {
    if (shape.op == Op::GlslFMin || shape.op == Op::GlslFMax) continue;  // Either zero is allowed.
    for (int round = 0; round < kRounds; ++round) {
      std::vector<uint64_t> bits;
      for (const unsigned width : shape.operands)
        bits.push_back(sample_operand(samples, shape, width));
      const std::optional<uint64_t> folded =
          evaluate(shape.op, shape.result, shape.operands[0], bits);
      if (!folded && is_float_operation(shape.op)) continue;
      Components operands;
      for (size_t index = 0; index < bits.size(); ++index)
        operands.push_back(make_defined(z3.bv_val(bits[index], shape.operands[index])));
      const Component expected = evaluate_op(shape.op, shape.result, operands);
      const z3::expr is_unspecified = expected.poison || expected.undefined;
      const z3::expr agrees =
          folded
              ? !is_unspecified && refines(make_defined(z3.bv_val(*folded, shape.result)), expected)
              : is_unspecified;
      ASSERT_EQ(refute(agrees), "")
          << get_short_name(shape.op) << " to " << shape.result << " bits from "
          << shape.operands[0] << ": " << testing::PrintToString(bits);
      ++compared;
    }
  }
  EXPECT_GT(compared, 300 * kRounds);
}

}  // namespace
}  // namespace spvlower::proofs
