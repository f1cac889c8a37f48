#include "analysis/known_bits.hpp"

#include <gtest/gtest.h>

#include "ir/evaluate.hpp"
#include "proofs/float_semantics.hpp"
#include "proofs/prover.hpp"
#include "proofs/scratch_function.hpp"
#include "proofs/shapes.hpp"
#include "proofs/translation.hpp"

namespace spvlower::proofs {
namespace {

bool agrees_with_known_bits(const Node& node, uint64_t value) {
  const unsigned width = node.type->width;
  return (value & ~node.possible_ones) == 0 &&
         sign_extend(value, width) == sign_extend(value, width - node.sign_copies);
}

// The largest value is the likeliest to break a bound.
uint64_t sample_allowed_value(const Node& node, Samples& samples) {
  if (node.has(kSplat)) return node.possible_ones;
  const unsigned width = node.type->width;
  const uint64_t drawn =
      samples.sample_below(4) == 0 ? node.possible_ones : samples.sample_bits(width);
  const unsigned free_bits = width - node.sign_copies;
  const uint64_t value = static_cast<uint64_t>(sign_extend(drawn, free_bits)) & node.possible_ones;
  return agrees_with_known_bits(node, value) ? value : value & low_mask(free_bits - 1);
}

// `evaluate` replaces the semantics here; evaluate_test.cpp checks that they agree.
TEST(KnownBits, HoldForComponentWiseOperations) {
  Samples samples;
  for (const Shape& shape : enumerate_shapes()) {
    if (is_float_operation(shape.op) || shape.result == 1) continue;
    ScratchFunction function;
    Module& module = function.module;
    int checked = 0;
    for (int round = 0; round < 1000; ++round) {
      Values operands;
      for (const unsigned width : shape.operands) {
        Type* type = width == 1 ? module.bool_type() : module.uint_type(width);
        operands.push_back(samples.sample_below(3) == 0
                               ? module.constant(type, samples.sample_bits(width))
                               : function.add_parameter(type, samples));
      }
      Node& node = *function.add(shape.op, module.uint_type(shape.result), operands);
      compute_known_bits(node);
      for (int draw = 0; draw < 16; ++draw) {
        std::vector<uint64_t> bits;
        for (Value operand : operands) bits.push_back(sample_allowed_value(*operand, samples));
        const auto result = evaluate(shape.op, shape.result, shape.operands[0], bits);
        if (!result) continue;
        ASSERT_TRUE(agrees_with_known_bits(node, *result))
            << get_short_name(shape.op) << " at " << shape.result << " bits of "
            << testing::PrintToString(bits);
        ++checked;
      }
    }
    EXPECT_GT(checked, 100) << get_short_name(shape.op);
  }
}

TEST(KnownBits, HoldWhereComponentsMove) {
  z3::context z3;
  Samples samples;
  for (int round = 0; round < 12; ++round) {
    ScratchFunction function;
    Module& module = function.module;
    const auto add = [&](Op op, Type* type, Operands operands) {
      Value node = function.add(op, type, operands);
      compute_known_bits(*node);
      return node;
    };
    const uint32_t width = 8U << round % 3;
    Type* element = module.uint_type(width);
    Type* pair = module.uint_type(width, 2);
    Type* wide_type = module.uint_type(2 * width);
    const auto make_parameter = [&](Type* type) { return function.add_parameter(type, samples); };
    Value built =
        add(Op::CompositeConstruct, pair, {make_parameter(element), make_parameter(element)});
    Value shuffled = add(Op::VectorShuffle, pair,
                         {built, make_parameter(pair), module.literal(3), module.literal(0)});
    Value halves = add(Op::Bitcast, pair, {make_parameter(wide_type)});
    add(Op::Bitcast, wide_type, {built});
    add(Op::Bitcast, wide_type, {shuffled});
    add(Op::Bitcast, module.number_type(Scalar::kInt, width, 2, true), {built});
    add(Op::Wrap, module.uint_type(8), {make_parameter(module.uint_type())});
    for (Value vector : {shuffled, halves}) {
      for (const uint32_t component : {0, 1})
        add(Op::CompositeExtract, element, {vector, module.literal(component)});
    }

    Translation translation(z3);
    z3::expr claim = z3.bool_val(true);
    for (Value node : function.block.body) {
      for (const Component& component : translation.get_components(node))
        claim = claim && satisfies_node_known_bits(*node, component.value);
    }
    EXPECT_EQ(refute(z3::implies(translation.get_assumptions(), claim)), "") << "round " << round;
  }
}

}  // namespace
}  // namespace spvlower::proofs
