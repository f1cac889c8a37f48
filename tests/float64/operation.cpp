#include "float64/operation.hpp"

#include <cfenv>
#include <cmath>

#include "float64/half_format.hpp"
#include "support/text.hpp"

namespace spvlower::test {

std::vector<Row> Operation::make_rows(size_t count, uint64_t seed) const {
  std::vector<Row> rows = make_hard_rows(distribution, count, seed);
  for (size_t index = 0; constant && index < count; index += 4) {
    const uint64_t step = (index / 4 % 5 - 2) << (index / 20 % 2 * 32);
    rows[index].a = (*constant + step) ^ rows[index].b >> 63 << 63;
  }
  return rows;
}

bool Operation::are_equivalent(uint64_t actual, uint64_t expected) const {
  const auto is_nan = [&](uint64_t bits) {
    return (result == ResultKind::kDouble && std::isnan(to_double(bits))) ||
           (result == ResultKind::kSingle && std::isnan(to_single(bits))) ||
           (result == ResultKind::kHalf && std::isnan(decode_half(bits)));
  };
  return actual == expected || (is_nan(actual) && is_nan(expected));
}

std::string make_relations_code(const char* a, const char* b) {
  std::string code = "%m0 = OpCopyObject %u32 %zero\n";
  int count = 0;
  const auto add = [&](const std::string& test) {
    code += concat("%p", count, " = ", test, "\n%t", count, " = OpIAdd %u32 %m", count, " %m",
                   count, "\n%u", count, " = OpSelect %u32 %p", count, " %one %zero\n%m", count + 1,
                   " = OpIAdd %u32 %t", count, " %u", count, "\n");
    ++count;
  };
  for (const char* relation :
       {"Equal", "NotEqual", "LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"}) {
    for (const char* order : {"OpFOrd", "OpFUnord"})
      add(concat(order, relation, " %bool ", a, " ", b));
  }
  for (const char* test : {"OpIsNan", "OpIsInf"}) add(concat(test, " %bool ", a));
  return concat(code, "%r = OpCopyObject %u32 %m", count);
}

uint64_t evaluate_relations(double a, double b) {
  uint64_t mask = 0;
  const auto add = [&](bool condition) { mask = 2 * mask + (condition ? 1 : 0); };
  for (const bool condition : {a == b, std::islessgreater(a, b), a<b, a <= b, a> b, a >= b}) {
    add(condition);
    add(condition || std::isunordered(a, b));
  }
  add(std::isnan(a));
  add(std::isinf(a));
  return mask;
}

Oracle evaluate_toward_zero(Oracle oracle) {
  return [oracle = std::move(oracle)](const Row& row) {
    std::fesetround(FE_TOWARDZERO);
    const OptionalBits result = oracle(row);
    std::fesetround(FE_TONEAREST);
    return result;
  };
}

}  // namespace spvlower::test
