#include <gtest/gtest.h>

#include <cmath>

#include "float64/kernel.hpp"
#include "float64/mismatch.hpp"
#include "support/shader_tools.hpp"

namespace spvlower::test {
namespace {

// The operations that round get more operands.
size_t get_weight(const Operation& operation) {
  for (const char* name : {"add", "add_positive", "subtract_positive", "paired_sum",
                           "paired_difference", "multiply", "fma", "divide", "sqrt"}) {
    if (operation.name == name) return 16;
    if (operation.name == std::string(name) + "_rtz") return 8;
  }
  return 1;
}

spvlower_set get_classes_used_by_helpers() {
  spvlower_set set = 0;
  for (const spvlower_lowering& one : lowerings()) {
    for (const std::string_view name : {"fdiv", "fsqrt", "ffma", "carry"})
      set |= name == one.name ? one.set : 0;
  }
  return set;
}

// Subnormal results are held to the error of the smallest normal one.
Tolerance make_relative_tolerance(double relative_error) {
  return [=](uint64_t actual, uint64_t expected) {
    const double magnitude = std::max(std::abs(to_double(expected)), 0x1p-1022);
    return std::isfinite(magnitude) && (actual ^ expected) >> 63 == 0 &&
           std::abs(to_double(actual) - to_double(expected)) / magnitude <= relative_error;
  };
}

class Exact : public testing::TestWithParam<Operation> {};

TEST_P(Exact, MatchesTheHostOnAnyDevice) {
  const Operation& operation = GetParam();
  const Words original = assemble_kernel(operation);
  const Words module = lower_module(original);
  ASSERT_EQ(get_validation_errors(module), "");
  const size_t weight = scale_row_count(get_weight(operation));
  // SwiftShader has no float controls, and those for 32 bits remain.
  if (std::ranges::none_of(operation.float_controls,
                           [](const std::string& control) { return control.ends_with(" 32"); })) {
    EXPECT_EQ(find_mismatch_on_driver(Driver::kSwiftShader, operation, module,
                                      operation.make_rows(weight * kDriverRows, 1)),
              "");
  }
  const size_t count = weight * kInterpretedRows;
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kSmallest, operation, module,
                                         operation.make_rows(count, 2)),
            "");
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kLargest, operation, module,
                                         operation.make_rows(count, 3)),
            "");
  const Words rewritten =
      lower_module(original, {.lower = SPVLOWER_ALL_FEATURES | get_classes_used_by_helpers()});
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kEitherExtreme, operation, rewritten,
                                         operation.make_rows(count, 4)),
            "");
}

INSTANTIATE_TEST_SUITE_P(Doubles, Exact, testing::ValuesIn(get_double_operations()), get_test_name);

INSTANTIATE_TEST_SUITE_P(FloatControls, Exact,
                         testing::ValuesIn(make_controlled_double_operations()), get_test_name);

TEST(Doubles, ConvertToAndFromTypesThatTheDeviceKeeps) {
  for (const char* name : {"to_half", "from_half", "to_int64", "from_uint64", "ldexp_long"}) {
    const Operation& operation = get_operation(name);
    const Words module = lower_module(assemble_kernel(operation), {.lower = SPVLOWER_FLOAT64});
    ASSERT_EQ(get_validation_errors(module), "");
    EXPECT_EQ(find_mismatch_on_driver(Driver::kLavapipe, operation, module,
                                      operation.make_rows(kDriverRows, 5)),
              "");
  }
}

TEST(Doubles, ManyConstantsShareOneHelper) {
  const auto get_module_size = [](int constants) {
    std::string source =
        "#version 450\nlayout(binding = 0) buffer B { double x[]; };\nvoid main() {\n";
    for (int index = 0; index < constants; ++index)
      source += "x[" + std::to_string(index) + "] *= " + std::to_string(index) + ".1lf;\n";
    return lower_module(compile_glsl(source + "}")).size();
  };
  EXPECT_LT(get_module_size(200) - get_module_size(100), 100 * 100)
      << "a copy is several hundred words";
}

TEST(Doubles, ASumOfSquaresIsKnownToBePositiveAcrossIterations) {
  const auto dump_lowered_ir = [](const std::string& start) {
    const Words module = compile_glsl(
        "#version 450\nlayout(binding = 0) buffer B { double x[]; };\nvoid main() { double sum = " +
        start +
        "; for (int n = 0; n < x.length(); ++n) { double y = x[n]; sum += y * y; } x[0] = sum; }");
    return std::string(lower(module, {.dump_ir = "lower-operations"}).ir());
  };
  EXPECT_NE(dump_lowered_ir("0").find("f64_add_positive"), std::string::npos);
  EXPECT_EQ(dump_lowered_ir("-1").find("f64_add_positive"), std::string::npos);
}

class Inexact : public testing::TestWithParam<Operation> {};

TEST_P(Inexact, TheFastModeKeeps44Bits) {
  const Operation& operation = GetParam();
  const Words module = lower_module(assemble_kernel(operation), {.fp64 = SPVLOWER_FP64_FAST});
  ASSERT_EQ(get_validation_errors(module), "");
  const Tolerance close = [](uint64_t actual, uint64_t expected) {
    // Truncation stops just short of overflow.
    return make_relative_tolerance(0x1p-44)(actual, expected) ||
           (std::isinf(to_double(expected)) && actual == expected - 1);
  };
  const std::vector<Row> rows = operation.make_rows(scale_row_count(2 * kDriverRows), 6);
  EXPECT_EQ(find_mismatch_on_driver(Driver::kSwiftShader, operation, module, rows, close), "");
  const auto some = std::span(rows).first(scale_row_count(4 * kInterpretedRows));
  EXPECT_EQ(
      find_mismatch_in_interpreter(FloatAccuracy::kEitherExtreme, operation, module, some, close),
      "");
}

TEST_P(Inexact, TheFastModeIsExactOnSmallIntegers) {
  const Operation& operation = GetParam();
  std::vector<Row> rows;
  for (int root = 1; root <= 2048; ++root) {
    const double divisor = root % 2 == 0 ? root : -root;
    rows.push_back({get_bits(divisor * divisor), get_bits(divisor), get_bits(root % 97 - 48)});
  }
  const Words module = lower_module(assemble_kernel(operation), {.fp64 = SPVLOWER_FP64_FAST});
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kEitherExtreme, operation, module, rows),
            "");
}

TEST_P(Inexact, TheF32ModeComputesInFloats) {
  Operation operation = GetParam();
  const auto as_single = [](uint64_t bits) {
    return get_bits(static_cast<float>(to_double(bits)));
  };
  operation.oracle = [=, exact = operation.oracle](const Row& row) {
    return as_single(exact({as_single(row.a), as_single(row.b), as_single(row.c)}).value());
  };
  const Words module = lower_module(assemble_kernel(operation), {.fp64 = SPVLOWER_FP64_F32});
  ASSERT_EQ(get_validation_errors(module), "");
  const std::vector<Row> rows = make_ordinary_rows(operation.distribution, 4 * kInterpretedRows, 7);
  EXPECT_EQ(find_mismatch_in_interpreter(FloatAccuracy::kNearest, operation, module, rows), "");
}

INSTANTIATE_TEST_SUITE_P(Doubles, Inexact,
                         testing::Values(get_operation("add"), get_operation("subtract"),
                                         get_operation("add_positive"),
                                         get_operation("subtract_positive"),
                                         get_operation("multiply"), get_operation("square"),
                                         get_operation("fma"), get_operation("divide"),
                                         get_operation("sqrt")),
                         get_test_name);

double get_cost(const std::string& code, uint32_t mode = SPVLOWER_FP64_EXACT) {
  const Operation chain{"chain", Distribution::kSum, ResultKind::kDouble, code, {}};
  Interpreter interpreter(lower_module(assemble_kernel(chain), {.fp64 = mode}),
                          FloatAccuracy::kNearest);
  EXPECT_TRUE(interpreter.run({get_bits(3), get_bits(5), 0}));
  return interpreter.get_last_cost();
}

TEST(Doubles, TheF32ModeConvertsOnlyAtTheEndsOfAChain) {
  EXPECT_EQ(get_cost("%x = OpFMul %f64 %a %b\n%y = OpExtInst %f64 %glsl FAbs %x\n"
                     "%r = OpFAdd %f64 %y %a",
                     SPVLOWER_FP64_F32),
            get_cost("%r = OpFMul %f64 %a %b", SPVLOWER_FP64_F32) + 2);
}

TEST(Doubles, ASumAndItsDifferenceShareSubexpressions) {
  EXPECT_LT(get_cost(get_operation("paired_sum").code), 1.5 * get_cost(get_operation("add").code));
}

}  // namespace
}  // namespace spvlower::test
