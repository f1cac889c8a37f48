#pragma once

#include <vector>

#include "driver/oracles/kernel.hpp"

namespace spvlower::test {

// Every integer instruction on operands of the type.
std::vector<Operation> make_integer_operations(Scalar type);

// Those among them that divide a by b.
std::vector<Operation> make_divisions(Scalar type);

}  // namespace spvlower::test
