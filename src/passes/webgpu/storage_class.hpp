#pragma once

#include "ir/module.hpp"

namespace spvlower {

// Moves global variables to another storage class, with the access chains into them. No function
// may take a pointer into them.
void change_storage_class(Module& module, std::span<const Value> variables, StorageClass storage);

}  // namespace spvlower
