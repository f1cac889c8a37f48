#pragma once

#include "driver/harness/random.hpp"
#include "support/files.hpp"

namespace spvlower::test {

// The header word that a fuzzed module's options come from. It names the module's generator and
// means nothing else, so an input is an ordinary SPIR-V file.
inline constexpr size_t kOptionsWord = 2;

// Changes an instruction or a few, or the options, and keeps the instructions' framing, so that the
// result passes the reader more often than random bytes would. `module` may be malformed.
Words mutate(const Words& module, Random& random);

}  // namespace spvlower::test
