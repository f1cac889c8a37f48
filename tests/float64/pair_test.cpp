#include <gtest/gtest.h>

#include <cmath>

#include "float64/kernel.hpp"
#include "float64/mismatch.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

Words lower_to_pairs(const Operation& operation, uint32_t flags = 0) {
  return lower_module(assemble_kernel(operation), {.fp64 = SPVLOWER_FP64_PAIR, .flags = flags});
}

// Numbers of 47 bits, which a pair holds exactly, so that cancellation has a bounded error too.
std::vector<Row> make_pair_rows(Distribution distribution, size_t count) {
  std::vector<Row> rows = make_ordinary_rows(distribution, count, 8);
  constexpr uint64_t kMask = ~uint64_t{63};
  for (Row& row : rows) row = {row.a & kMask, row.b & kMask, row.c & kMask};
  if (distribution != Distribution::kSum) return rows;
  for (size_t index = 0; index < rows.size(); index += 2) {
    const uint64_t differing_bits = rows[index].b >> (12 + index / 2 % 48) & kMask;
    rows[index].b = rows[index].a ^ differing_bits ^ uint64_t{index / 2 % 3 == 0} << 63;
  }
  return rows;
}

Tolerance make_pair_tolerance(double correct_bits) {
  return [=](uint64_t actual, uint64_t expected) {
    return std::abs(to_double(actual) - to_double(expected)) <=
           std::abs(to_double(expected)) * std::exp2(-correct_bits);
  };
}

class PairArithmetic : public testing::TestWithParam<Operation> {};

// SwiftShader does not fuse Fma.
TEST_P(PairArithmetic, Keeps43BitsWithoutAFusedFma) {
  const Operation& operation = GetParam();
  const Words module = lower_to_pairs(operation);
  ASSERT_EQ(get_validation_errors(module), "");
  const std::vector<Row> rows =
      make_pair_rows(operation.distribution, scale_row_count(kDriverRows));
  EXPECT_EQ(find_mismatch_on_driver(Driver::kSwiftShader, operation, module, rows,
                                    make_pair_tolerance(43)),
            "");
}

TEST_P(PairArithmetic, Keeps43BitsWithAFusedFma) {
  const Operation& operation = GetParam();
  const Words module = lower_to_pairs(operation, SPVLOWER_FLAG_ASSUME_FUSED_FMA);
  const std::vector<Row> rows = make_pair_rows(operation.distribution, 4 * kInterpretedRows);
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kNearest, operation, module, rows,
                                         make_pair_tolerance(43)),
            "");
}

INSTANTIATE_TEST_SUITE_P(Doubles, PairArithmetic,
                         testing::Values(get_operation("add"), get_operation("subtract"),
                                         get_operation("multiply"), get_operation("square"),
                                         get_operation("divide"), get_operation("sqrt")),
                         get_test_name);

TEST(Pairs, ComparisonsAgreeBetweenRepresentationsOfOneNumber) {
  // The sum rounds the high part to nearest, and the conversion of %b truncates it.
  const Operation operation{
      "relations", Distribution::kSum, ResultKind::kWord,
      "%x = OpFAdd %f64 %a %c\n" + make_relations_code("%x", "%b"),
      [](const Row& row) { return evaluate_relations(to_double(row.a), to_double(row.b)); }};
  std::vector<Row> rows = make_pair_rows(Distribution::kSum, kDriverRows);
  for (Row& row : rows) row.c = 0;
  EXPECT_EQ(
      find_mismatch_on_driver(Driver::kSwiftShader, operation, lower_to_pairs(operation), rows),
      "");
}

TEST(Pairs, ConversionsCoverPowersOfTwoAndTheEndsOfTheRange) {
  const Operation& add = get_operation("add");
  const auto compute_sum = [module = lower_to_pairs(add)](double a, double b) {
    const std::vector<Row> rows(64, {get_bits(a), get_bits(b), 0});
    return to_double(run_kernel(Driver::kSwiftShader, module, rows)[0]);
  };
  EXPECT_EQ(compute_sum(1, -0x1p-40), 1 - 0x1p-40);
  EXPECT_EQ(compute_sum(-1, 0x1p-53), -1 + 0x1p-53);
  EXPECT_EQ(compute_sum(0x1p126, 0x1p90), 0x1p126 + 0x1p90);
  EXPECT_EQ(compute_sum(0x1p-120, 0), 0x1p-120);
  EXPECT_EQ(compute_sum(0, 0), 0);
  EXPECT_LT(std::abs(compute_sum(1e-300, 0)), 0x1p-126);
  EXPECT_FALSE(std::isfinite(compute_sum(1e300, 1)));
}

}  // namespace
}  // namespace spvlower::test
