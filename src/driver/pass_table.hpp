#pragma once

#include <array>
#include <span>

#include "passes/passes.hpp"

namespace spvlower {

// Properties of the module that a pass establishes and every later pass preserves.
enum Invariant : uint32_t {
  kCanonicalAccesses = 1 << 0,
  kSsaForm = 1 << 1,
  kLegalInterface = 1 << 2,
  kLoweredOperations = 1 << 3,
  kLegalTypes = 1 << 4,
  kNoPseudoOperations = 1 << 5,
  kFinalRequirements = 1 << 6,
};
using Invariants = uint32_t;

enum class Cleanup : uint8_t { kNoCleanup, kEliminateDeadCode };

struct Pass {
  bool (*run)(Context&);
  const char* name;
  Invariants required;
  Invariants excluded;
  Invariants established;
  Cleanup cleanup;
};

inline constexpr std::array kPasses{
#define PASS(function, name, required, excluded, established, cleanup) \
  Pass{function, name, required, excluded, established, Cleanup::cleanup},
#include "passes/passes.def"
#undef PASS
};

// The index of the first pass whose preconditions are not met, or the number of passes.
constexpr size_t find_misordered_pass(std::span<const Pass> passes) {
  Invariants established = 0;
  for (size_t index = 0; index < passes.size(); ++index) {
    const Pass& pass = passes[index];
    if ((pass.required & ~established) != 0 || (pass.excluded & established) != 0) return index;
    established |= pass.established;
  }
  return passes.size();
}

static_assert(find_misordered_pass(kPasses) == kPasses.size(),
              "the row of passes.def at this index violates its required or excluded invariants");

}  // namespace spvlower
