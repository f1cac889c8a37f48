#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Input past these is rejected. The first four are SPIR-V's universal limits.
namespace spvlower {

inline constexpr uint32_t kMaxIdBound = 4194303;
inline constexpr uint32_t kMaxStructMembers = 16383;
inline constexpr uint32_t kMaxIndexes = 255;
inline constexpr uint32_t kMaxFunctionParameters = 255;
// The specification allows structs 255 deep; this also allows for arrays between them.
inline constexpr uint32_t kMaxTypeDepth = 1023;
// Passes recurse over types. Beyond this depth they run on a thread with a larger stack.
inline constexpr uint32_t kMaxTypeDepthOnCallerStack = 16;
inline constexpr size_t kDeepTypeStackBytes = size_t{32} << 20;
// Scalars in one value that lowering has to split.
inline constexpr uint32_t kMaxSplitLeaves = 65535;

// An OpPhi has three words, two more for each predecessor, and at most 65,535 in all.
inline constexpr uint32_t kMaxPhiPredecessors = 32766;

// Far more than the grammar has.
inline constexpr uint32_t kMaxCapabilities = 1024;

// Bounds time and memory; see Module::spend. The second bound is enough for any output that is
// within the id bound, as the passes create up to four nodes for each that is written.
inline constexpr uint64_t kStepsPerNode = 8;
constexpr uint64_t step_limit(size_t input_words) {
  return kStepsPerNode * std::min((uint64_t{1} << 21) + 24 * uint64_t{input_words},
                                  6 * uint64_t{kMaxIdBound} + input_words);
}

}  // namespace spvlower
