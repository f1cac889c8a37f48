#pragma once

#include <span>
#include <spvlower/spvlower.hpp>

#include "float64/operation.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace spvlower::test {

// A compute shader that calls a function named "operation" on each row. The function takes three
// pairs of words and returns one.
Words assemble_kernel(const Operation& operation);

// Throws if the module is rejected.
Words lower_module(std::span<const uint32_t> module, const Options& options = {});

// The number of rows must be a multiple of 64.
std::vector<uint64_t> run_kernel(Driver driver, std::span<const uint32_t> module,
                                 std::span<const Row> rows);

}  // namespace spvlower::test
