#pragma once

#include <string>

#include "fuzz/generator/expressions.hpp"

namespace spvlower::test {

// A few functions and then `main`, which starts with `setup`. They use `expressions.memory`.
// `main` has between `statement_count` and twice as many top-level statements.
std::string write_functions(Random& random, TypeGenerator& types, ExpressionGenerator& expressions,
                            const std::string& setup, uint32_t statement_count);

}  // namespace spvlower::test
