#pragma once

#include <map>
#include <set>

#include "passes/memory/rewritten_memory.hpp"

// Finds the narrow stores that can be combined into whole words across iterations or invocations.
namespace spvlower {

// In each iteration of `for (counter = first; counter < bound; ++counter)`, and only there, a store
// writes the array element after the previous one. Nothing else in the loop accesses those elements
// or synchronizes, so a store may be delayed until a later iteration.
struct SequentialStore {
  Value counter;
  Value first;
  Value bound;
  Values addends;  // The element's index is the sum of these and the counter.
};
using SequentialStores = std::map<uint32_t, SequentialStore>;  // By node index.

SequentialStores find_sequential_stores(const Function& function);

// The node indexes of the stores that another invocation of the subgroup may perform, if the device
// has shuffles and ballots. Each is its invocation's last access to a buffer, and its only
// access to that memory, so no program order is lost.
std::set<uint32_t> find_subgroup_stores(const Context& context,
                                        std::span<const RewrittenRoot> roots);

}  // namespace spvlower
