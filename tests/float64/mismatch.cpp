#include "float64/mismatch.hpp"

#include <cstdlib>
#include <sstream>

#include "float64/kernel.hpp"

namespace spvlower::test {
namespace {

std::string find_first_mismatch(const Operation& operation, std::span<const Row> rows,
                                const std::function<OptionalBits(size_t)>& result,
                                const Tolerance& is_tolerated) {
  size_t defined = 0;
  for (size_t index = 0; index < rows.size(); ++index) {
    const OptionalBits actual = result(index);
    const OptionalBits expected = operation.oracle(rows[index]);
    if (!expected) continue;
    ++defined;
    if (actual && (operation.are_equivalent(*actual, *expected) ||
                   (is_tolerated && is_tolerated(*actual, *expected))))
      continue;
    std::ostringstream text;
    text << std::hex << operation.name << "(" << rows[index].a << ", " << rows[index].b << ", "
         << rows[index].c << ") should be " << *expected << " but is ";
    actual ? text << *actual : text << "poison";
    return text.str();
  }
  return defined < rows.size() / 8 ? "fewer than 1 in 8 rows have a defined result" : "";
}

}  // namespace

size_t scale_row_count(size_t rows) {
  const char* factor = std::getenv("FLOAT64_ROWS");  // NOLINT(concurrency-mt-unsafe)
  return factor == nullptr ? rows : rows * std::stoul(factor);
}

std::string find_mismatch_on_driver(Driver driver, const Operation& operation, const Words& module,
                                    std::span<const Row> rows, const Tolerance& is_tolerated) {
  // Within maxComputeWorkGroupCount.
  constexpr size_t kBatch = 1 << 21;
  for (size_t first = 0; first < rows.size(); first += kBatch) {
    const auto batch = rows.subspan(first, std::min(kBatch, rows.size() - first));
    const std::vector<uint64_t> results = run_kernel(driver, module, batch);
    std::string mismatch = find_first_mismatch(
        operation, batch, [&](size_t index) { return results[index]; }, is_tolerated);
    if (!mismatch.empty()) return mismatch;
  }
  return "";
}

std::string find_mismatch_in_interpreter(FloatAccuracy accuracy, const Operation& operation,
                                         const Words& module, std::span<const Row> rows,
                                         const Tolerance& is_tolerated) {
  Interpreter interpreter(module, accuracy);
  return find_first_mismatch(
      operation, rows, [&](size_t index) { return interpreter.run(rows[index]); }, is_tolerated);
}

}  // namespace spvlower::test
