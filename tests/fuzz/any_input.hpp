#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "driver/harness/lowering.hpp"

namespace spvlower::test {

// The options that a fuzzed input is lowered with, derived from its kOptionsWord.
Request derive_request(std::span<const std::byte> input);

// How an outcome violates the API contract for any input; "" for a module or a rejection.
std::string find_contract_violation(const Outcome& outcome, const Request& request);

}  // namespace spvlower::test
