#pragma once

#include <optional>
#include <vector>

#include "ir/module.hpp"

namespace spvlower {

// A function that was cut at its barriers. A call runs the part numbered `phase` alone, for the
// invocation whose state is kept at `slot`. Both are private variables that the caller sets.
struct BarrierPhases {
  std::vector<Value> barriers;  // The one after each phase but the last.
  Value phase = nullptr;
  Value slot = nullptr;
};

// Nothing, and no change but inlining, unless every execution of the entry function passes each of
// its barriers exactly once.
std::optional<BarrierPhases> split_into_phases(Module& module, Function& entry_function,
                                               uint32_t slot_count);

}  // namespace spvlower
