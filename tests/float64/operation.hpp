#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "float64/operands.hpp"

namespace spvlower::test {

enum class ResultKind : uint8_t { kDouble, kSingle, kHalf, kLong, kWord };

// Empty where SPIR-V leaves the result undefined.
using OptionalBits = std::optional<uint64_t>;

using Oracle = std::function<OptionalBits(const Row&)>;

struct Operation {
  std::string name;
  Distribution distribution;
  ResultKind result;
  // SPIR-V text that computes %r from the operands that kernel.cpp declares.
  std::string code;
  Oracle oracle;
  // The bits of %k, which a quarter of the first operands will then be next to.
  std::optional<uint64_t> constant{};
  // Execution modes with their widths, such as "RoundingModeRTZ 64".
  std::vector<std::string> float_controls{};

  std::vector<Row> make_rows(size_t count, uint64_t seed) const;
  // Equal bits, or two NaNs.
  bool are_equivalent(uint64_t actual, uint64_t expected) const;
};

inline std::ostream& operator<<(std::ostream& out, const Operation& one) { return out << one.name; }

// Every scalar operation on doubles, with the host's arithmetic as its oracle.
const std::vector<Operation>& get_double_operations();
const Operation& get_operation(std::string_view name);
std::vector<Operation> make_double_conversions();

// Operations on doubles under RoundingModeRTZ, DenormFlushToZero or both.
std::vector<Operation> make_controlled_double_operations();
// Operations on halves under each combination of float controls.
std::vector<Operation> make_half_operations();
// The functions of halves that Vulkan allows an error, under SignedZeroInfNanPreserve.
std::vector<Operation> make_half_functions();

// All twelve relations of two operands and the class of the first, with a result bit for each.
std::string make_relations_code(const char* a, const char* b);
uint64_t evaluate_relations(double a, double b);

// Runs `oracle` in the host's rounding mode FE_TOWARDZERO.
Oracle evaluate_toward_zero(Oracle oracle);

}  // namespace spvlower::test
