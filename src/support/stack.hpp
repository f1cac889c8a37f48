#pragma once

#include <cstddef>

#include "support/function_ref.hpp"

namespace spvlower {

// Runs `body` on a new thread with a stack of `stack_size` bytes, waits for it, and rethrows its
// exception. Throws std::bad_alloc if the thread cannot be created.
void run_with_stack_size(size_t stack_size, FunctionRef<void()> body);

}  // namespace spvlower
