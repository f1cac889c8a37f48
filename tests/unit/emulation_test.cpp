// A helper function that is given constants folds to its answer, so these need no driver.
#include <gtest/gtest.h>

#include <random>

#include "emulate/float/half.hpp"
#include "emulate/integer/division.hpp"
#include "emulate/integer/int64_conversion.hpp"
#include "workbench.hpp"

namespace spvlower::test {
namespace {

uint64_t hard_number(std::mt19937_64& random) {
  const uint64_t run = low_mask(random() % 65) << random() % 64;
  switch (random() % 4) {
    case 0: return random() >> random() % 64;
    case 1: return run;
    case 2: return ~run;
    default: return (uint64_t{1} << random() % 64) + random() % 5 - 2;
  }
}

U64 constant_pair(Workbench& bench, uint64_t bits) {
  return split(bench.builder, bench.module.constant(bench.module.uint_type(64), bits));
}

TEST(Emulation, DividesByAnyConstant) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 5000; ++round) {
    Workbench bench;
    const uint64_t divisor = std::max<uint64_t>(hard_number(random), 1);
    const uint64_t near = hard_number(random) / divisor * divisor;
    for (const uint64_t dividend : {near, near - 1, ~uint64_t{0}}) {
      const auto [quotient, remainder] =
          divide(constant_pair(bench, dividend), constant_pair(bench, divisor));
      ASSERT_TRUE(quotient.is_constant() && remainder.is_constant());
      ASSERT_EQ(quotient.get_possible_ones(), dividend / divisor) << dividend << " / " << divisor;
      ASSERT_EQ(remainder.get_possible_ones(), dividend % divisor) << dividend << " % " << divisor;
    }
  }
}

TEST(Emulation, ConvertsIntegersToFloatWithOneRounding) {
  std::mt19937_64 random(2);
  Workbench bench;
  for (int round = 0; round < 5000; ++round) {
    const uint64_t bits = hard_number(random) ^ (random() % 2 << random() % 64);
    const U64 pair = constant_pair(bench, bits);
    ASSERT_TRUE(to_float(pair, false, 32).value->equals(float_bits(32, static_cast<float>(bits))))
        << bits;
    ASSERT_TRUE(to_float(pair, true, 32)
                    .value->equals(float_bits(32, static_cast<float>(static_cast<int64_t>(bits)))))
        << bits;
  }
}

TEST(Emulation, EveryHalfSurvivesTheRoundTrip) {
  Workbench bench;
  for (uint32_t half = 0; half <= 0xffff;
       half += 1 + static_cast<uint32_t>(half > 0x800 && half < 0x7800) * 6) {
    const Float value = expand_half_to_float(make_word_constant(bench.builder, half | 0xabcd0000));
    ASSERT_TRUE(value.value->equals(widen_half(half))) << half;
    ASSERT_TRUE(expand_float_to_half(value).value->equals(half)) << half;
  }
}

TEST(Emulation, AZeroExtendedProductIsOneWideMultiplication) {
  Workbench bench;
  const U64 a = widen(bench.make_unknown_word());
  const U64 product = a * widen(bench.make_unknown_word());
  EXPECT_EQ(product.lo.value->op, Op::IMul);
  EXPECT_EQ(product.hi.value->op, Op::UMulHigh);
}

}  // namespace
}  // namespace spvlower::test
