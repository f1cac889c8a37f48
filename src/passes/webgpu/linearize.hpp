#pragma once

#include <unordered_set>
#include <vector>

#include "ir/module.hpp"

namespace spvlower {

// Replaces each selected construct by a sequence of `if (next == k) { region k }`, where each
// region ends by setting `next`. That can express any branch without nesting, and every invocation
// passes through the whole sequence, so its barriers stand unguarded between the regions.
//
// `headers` names the constructs; those inside them that branch to their blocks are added. A
// selected loop stays a loop, and the result lists the blocks whose condition says whether this
// invocation needs another iteration. The order of the function's blocks is not kept valid for
// SPIR-V.
std::vector<Block*> linearize_constructs(Module& module, Function& function,
                                         std::unordered_set<const Block*> headers);

}  // namespace spvlower
