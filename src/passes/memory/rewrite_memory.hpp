#pragma once

#include <memory>

#include "rewrite/rebuild.hpp"

namespace spvlower {

// Rewrites the memory whose types cannot change in place. Its variables are replaced at once, and
// the rewriter must then see every function. Null if there can be no such memory.
std::unique_ptr<Rewriter> make_memory_rewriter(Context& context);

// Replaces each buffer or shared variable by one array of words: uvec4[N] in a uniform block, and
// uint[] or uint[N] elsewhere. Leaves dead code and pseudo-operations.
void rewrite_as_words(Context& context, std::span<const Value> variables);

}  // namespace spvlower
