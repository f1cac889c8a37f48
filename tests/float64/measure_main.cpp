// Prints the costs, accuracies, module sizes and pipeline-creation times in docs/floats.md.
#include <cmath>
#include <cstdio>
#include <exception>

#include "float64/interpreter.hpp"
#include "float64/kernel.hpp"
#include "support/text.hpp"

namespace spvlower::test {
namespace {

constexpr std::array<uint32_t, 3> kModes{SPVLOWER_FP64_EXACT, SPVLOWER_FP64_FAST,
                                         SPVLOWER_FP64_F32};

Words lower_in_mode(uint32_t mode, const Operation& operation) {
  return lower_module(assemble_kernel(operation), {.fp64 = mode});
}

// The cost of a warp is that of its most expensive lane.
double measure_warp_cost(const Words& module, const std::vector<Row>& rows) {
  constexpr size_t kWarp = 32;
  Interpreter interpreter(module, FloatAccuracy::kNearest);
  double total = 0;
  for (size_t first = 0; first < rows.size(); first += kWarp) {
    uint32_t max_cost = 0;
    for (const Row& row : std::span(rows).subspan(first, kWarp)) {
      interpreter.run(row);
      max_cost = std::max(max_cost, interpreter.get_last_cost());
    }
    total += max_cost;
  }
  return total * kWarp / static_cast<double>(rows.size());
}

void print_costs(const Operation& operation) {
  const std::vector<Row> rows = make_ordinary_rows(operation.distribution, 8192, 1);
  std::printf("%-22s", operation.name.c_str());
  for (const uint32_t mode : kModes)
    std::printf("%8.0f", measure_warp_cost(lower_in_mode(mode, operation), rows));
  const Words exact = lower_in_mode(SPVLOWER_FP64_EXACT, operation);
  std::vector<Row> with_zero = rows;
  for (size_t index = 0; index < rows.size(); index += 2) with_zero[index].a = 0;
  std::printf("%8.0f%8.0f\n", measure_warp_cost(exact, with_zero),
              measure_warp_cost(exact, operation.make_rows(1024, 1)));
}

// Of the worst result that is a normal number.
double measure_correct_bits(uint32_t mode, const Operation& operation,
                            const std::vector<Row>& rows) {
  const std::vector<uint64_t> results =
      run_kernel(Driver::kSwiftShader, lower_in_mode(mode, operation), rows);
  double worst = 0;
  for (size_t index = 0; index < rows.size(); ++index) {
    const double expected = to_double(operation.oracle(rows[index]).value());
    if (std::isnormal(expected))
      worst = std::max(worst, std::abs(to_double(results[index]) / expected - 1));
  }
  return -std::log2(worst);
}

void print_accuracy(const Operation& operation) {
  constexpr size_t kRows = 1 << 21;
  // Floats have no bound where operands cancel.
  std::vector<Row> positive = make_ordinary_rows(operation.distribution, kRows, 1);
  for (Row& row : positive) row = {row.a << 1 >> 1, row.b << 1 >> 1, row.c << 1 >> 1};
  std::printf("%-22s%8.1f%8.1f\n", operation.name.c_str(),
              measure_correct_bits(SPVLOWER_FP64_FAST, operation, operation.make_rows(kRows, 1)),
              measure_correct_bits(SPVLOWER_FP64_F32, operation, positive));
}

// The code for halves has no branches, so one row gives its cost.
void print_half_costs() {
  std::printf("%-34s%8s\n", "halves", "cost");
  for (const Operation& operation : make_half_operations()) {
    Interpreter interpreter(lower_module(assemble_kernel(operation)), FloatAccuracy::kNearest);
    interpreter.run({0x3c00, 0x3c00, 0x3c00});
    std::printf("%-34s%8u\n", operation.name.c_str(), interpreter.get_last_cost());
  }
  std::printf("\n");
}

void print_all_figures() {
  print_half_costs();
  std::printf("%-22s%8s%8s%8s%8s%8s\n", "cost", "exact", "fast", "f32", "zero", "hard");
  for (const Operation& operation : get_double_operations()) print_costs(operation);
  std::printf("\n%-22s%8s%8s\n", "correct bits", "fast", "f32");
  for (const char* name : {"add", "multiply", "fma", "divide", "sqrt", "inversesqrt"})
    print_accuracy(get_operation(name));
}

}  // namespace
}  // namespace spvlower::test

int main() {
  try {
    spvlower::test::print_all_figures();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
