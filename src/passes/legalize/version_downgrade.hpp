#pragma once

#include "rewrite/context.hpp"

namespace spvlower {

// Lowers Module::version to the plan's maximum, and rewrites the operands, decorations and
// instructions that it lacks, except the composite instructions and the StorageBuffer class.
void downgrade_version(Context& context);

// Before SPIR-V 1.5, the index of a subgroup or quad broadcast must be a constant.
void replace_dynamic_broadcasts(Module& module);

// Turns the StorageBuffer class of SPIR-V 1.3 into Uniform with BufferBlock, or declares the
// extension if a capability depends on the class.
void replace_storage_buffer_class(Module& module);

}  // namespace spvlower
