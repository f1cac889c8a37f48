// Single operations on halves, under each combination of float controls.
#include <gtest/gtest.h>

#include "float64/half_format.hpp"
#include "float64/kernel.hpp"
#include "float64/mismatch.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

bool is_finite_half(uint64_t bits) { return (bits & 0x7c00) != 0x7c00; }
bool is_special_half(uint64_t bits) { return !is_finite_half(bits) || (bits & 0x7fff) == 0; }

// Without SignedZeroInfNanPreserve, the original's result is poison for infinities and NaNs too.
// The interpreter still runs those rows, to detect undefined behaviour.
Operation exclude_non_finite_rows(Operation operation) {
  operation.oracle = [original = operation](const Row& row) {
    const OptionalBits result = original.oracle(row);
    const bool has_finite_operands =
        original.distribution != Distribution::kHalves ||
        (is_finite_half(row.a) && is_finite_half(row.b) && is_finite_half(row.c));
    const bool has_finite_result = original.result != ResultKind::kHalf || is_finite_half(*result);
    return has_finite_operands && has_finite_result ? result : OptionalBits();
  };
  return operation;
}

class HalfOperation : public testing::TestWithParam<Operation> {};

TEST_P(HalfOperation, MatchesTheHostOnAnyDevice) {
  const Operation& operation = GetParam();
  const Words module = lower_module(assemble_kernel(operation));
  ASSERT_EQ(get_validation_errors(module), "");
  EXPECT_EQ(find_mismatch_on_driver(Driver::kSwiftShader, operation, module,
                                    operation.make_rows(scale_row_count(kDriverRows), 1)),
            "");
  const bool preserves = operation.name.ends_with("_preserve");
  const Tolerance differs_in_sign_of_zero = [](uint64_t actual, uint64_t expected) {
    return (actual | expected) == 0x8000;
  };
  EXPECT_EQ(
      find_mismatch_in_interpreter(
          FloatAccuracy::kEitherExtreme, preserves ? operation : exclude_non_finite_rows(operation),
          module, operation.make_rows(scale_row_count(4 * kInterpretedRows), 2),
          preserves ? Tolerance() : differs_in_sign_of_zero),
      "");
}

INSTANTIATE_TEST_SUITE_P(Halves, HalfOperation, testing::ValuesIn(make_half_operations()),
                         get_test_name);

class HalfFunction : public testing::TestWithParam<Operation> {};

TEST_P(HalfFunction, PreservesSpecialValues) {
  const Operation& operation = GetParam();
  const Words module = lower_module(assemble_kernel(operation));
  ASSERT_EQ(get_validation_errors(module), "");
  std::vector<Row> rows = operation.make_rows(kDriverRows, 3);
  const Tolerance is_close = [](uint64_t actual, uint64_t expected) {
    const double error = std::abs(decode_half(actual) - decode_half(expected));
    return is_finite_half(expected) &&
           error <= 0x1p-8 * std::max(1.0, std::abs(decode_half(expected)));
  };
  EXPECT_EQ(find_mismatch_on_driver(Driver::kSwiftShader, operation, module, rows, is_close), "");
  // For a special operand the result is exact, and no float instruction may contribute to it.
  std::erase_if(rows, [](const Row& row) { return !is_special_half(row.a); });
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kEitherExtreme, operation, module,
                                         std::span(rows).first(kInterpretedRows)),
            "");
}

INSTANTIATE_TEST_SUITE_P(Halves, HalfFunction, testing::ValuesIn(make_half_functions()),
                         get_test_name);

TEST(Halves, NativeUnpackingIsExactOnADeviceThatFlushes) {
  const Operation operation{
      "to_float", Distribution::kHalves, ResultKind::kSingle, "%r = OpFConvert %f32 %a_half",
      [](const Row& row) { return get_single_bits(static_cast<float>(decode_half(row.a))); }};
  const Words original = assemble_kernel(operation);
  const Words module = lower_module(original, {.lower = SPVLOWER_FLOAT16});
  std::vector<Row> rows;
  for (uint64_t half = 0; half < 65536; ++half) rows.push_back({half | ~half << 16, 0, 0});
  EXPECT_EQ(find_mismatch_on_driver(Driver::kLavapipe, operation, module, rows), "");
  std::erase_if(rows, [](const Row& row) { return !is_finite_half(row.a); });
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kSmallest, operation, module, rows), "");

  const auto get_cost = [](const Words& words) {
    Interpreter interpreter(words, FloatAccuracy::kNearest);
    interpreter.run({});
    return interpreter.get_last_cost();
  };
  EXPECT_LT(get_cost(module),
            get_cost(lower_module(original,
                                  {.lower = SPVLOWER_FLOAT16, .lower_names = "unpack-half-2x16"})));
}

// These kernels have nothing to lower, so the interpreter sees the instructions as written.
Interpreter make_interpreter(const std::string& code) {
  return {lower_module(
              assemble_kernel({"unlowered", Distribution::kSingle, ResultKind::kWord, code, {}})),
          FloatAccuracy::kNearest};
}

TEST(Interpreter, TrapsOnAnUnusedConversionThatIsOutOfRange) {
  Interpreter interpreter = make_interpreter(
      "%n = OpConvertFToU %u32 %a_single\n%p = OpIEqual %bool %b_word %one\n"
      "%r = OpSelect %u32 %p %n %zero");
  EXPECT_EQ(interpreter.run({get_single_bits(5), 1, 0}), 5U);
  EXPECT_THROW(interpreter.run({get_single_bits(0x1p32F), 0, 0}), std::runtime_error);
}

TEST(Interpreter, GivesPoisonForAComparisonOfInfinity) {
  Interpreter interpreter = make_interpreter(
      "%x = OpBitcast %f32 %b_word\n%p = OpFOrdLessThan %bool %a_single %x\n"
      "%r = OpSelect %u32 %p %one %zero");
  EXPECT_EQ(interpreter.run({get_single_bits(1), get_single_bits(2), 0}), 1U);
  EXPECT_EQ(interpreter.run({get_single_bits(1), get_single_bits(HUGE_VALF), 0}), std::nullopt);
}

}  // namespace
}  // namespace spvlower::test
