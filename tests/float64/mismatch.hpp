#pragma once

#include <span>

#include "float64/interpreter.hpp"
#include "float64/operation.hpp"
#include "support/device.hpp"

namespace spvlower::test {

inline constexpr size_t kDriverRows = 1 << 16;
inline constexpr size_t kInterpretedRows = 1 << 10;

// FLOAT64_ROWS=100 multiplies the number of rows by 100, for a longer run.
size_t scale_row_count(size_t rows);

// Accepts a result that differs from the oracle's.
using Tolerance = std::function<bool(uint64_t actual, uint64_t expected)>;

// Each describes the first row with a wrong result, or returns "" if there is none.
std::string find_mismatch_on_driver(Driver driver, const Operation& operation, const Words& module,
                                    std::span<const Row> rows, const Tolerance& is_tolerated = {});
std::string find_mismatch_in_interpreter(FloatAccuracy accuracy, const Operation& operation,
                                         const Words& module, std::span<const Row> rows,
                                         const Tolerance& is_tolerated = {});

// For INSTANTIATE_TEST_SUITE_P.
inline constexpr auto get_test_name = [](const auto& info) { return info.param.name; };

}  // namespace spvlower::test
