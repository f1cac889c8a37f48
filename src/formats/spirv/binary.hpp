#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "spirv/grammar.hpp"
#include "support/function_ref.hpp"

namespace spvlower {

// A module's bytes as words in host byte order, copied only if they are byte-swapped or unaligned.
// Rejects input without a SPIR-V header.
class Binary {
 public:
  explicit Binary(std::span<const std::byte> bytes);

  std::span<const uint32_t> words() const { return words_; }

 private:
  std::vector<uint32_t> copy_;
  std::span<const uint32_t> words_;
};

// Reads only the leading OpCapability instructions, and visits nothing if `bytes` is not SPIR-V.
void for_each_leading_capability(std::span<const std::byte> bytes,
                                 FunctionRef<void(Capability)> visit);

}  // namespace spvlower
