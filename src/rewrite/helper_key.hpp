#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace spvlower {

// A family of helper functions. Its address is its identity, so declare one beside the code that
// builds the body: `constexpr HelperKind kDivide{"u64_divide"};`. The name only labels the output.
struct HelperKind {
  const char* name;
};

// One helper function of a family. `variant` holds everything else that its body depends on.
struct HelperKey {
  HelperKey(const HelperKind& family, std::vector<uint64_t> parameters = {})
      : kind(&family), variant(std::move(parameters)) {}

  const HelperKind* kind;
  std::vector<uint64_t> variant;
  uint16_t float_environment = 0;  // Set from the caller; see Function::float_environment.

  auto operator<=>(const HelperKey&) const = default;
};

}  // namespace spvlower
