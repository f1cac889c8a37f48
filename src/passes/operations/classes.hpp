#pragma once

#include "target/lowering_plan.hpp"

namespace spvlower {

// The class of operation that an instruction belongs to, or 0.
Lowerings get_operation_class(const Node& instruction);

// The class that widens three-component vectors in this memory, or 0.
Lowerings get_vec3_class(StorageClass storage);

}  // namespace spvlower
