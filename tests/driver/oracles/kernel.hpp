// Runs single operations, lowered, on SwiftShader, and compares them with the host's arithmetic.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/harness/lowering.hpp"

namespace spvlower::test {

struct Scalar {
  uint32_t width = 32;  // 1 for a boolean.
  bool is_float = false;

  std::string id() const { return (is_float ? "%f" : "%u") + std::to_string(width); }
  uint64_t mask() const { return ~uint64_t{0} >> (64 - width); }
  int64_t sign_extend(uint64_t bits) const {
    return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
  }
};

inline constexpr Scalar kBool = {1};

// The bits of a, b and c. Those above the operands' width are dropped before an oracle sees them.
using Operands = std::array<uint64_t, 3>;

// The result's bits, or nothing where SPIR-V leaves it undefined; the shader then skips it too.
using Answer = std::optional<uint64_t>;

struct Operation {
  // Assembly that computes $r from %a, %b and %c, with ';' between instructions. %T is the
  // operands' type and %R the result's; %T_vector is a pair of %T, and %T_pair a struct of two.
  // Constants are written in place, as in `#u32:5`.
  std::string code;
  Scalar result;
  std::function<Answer(uint64_t a, uint64_t b, uint64_t c)> oracle;
};

// Returns a line for each operation that gives a wrong result. Any NaN stands for any other.
std::vector<std::string> wrong_results(Scalar type, const std::vector<Operation>& operations,
                                       std::vector<Operands> operands, const Request& request = {});

}  // namespace spvlower::test
