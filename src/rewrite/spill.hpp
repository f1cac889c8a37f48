#pragma once

#include "ir/module.hpp"

// Carries SSA values through function variables, so that an edit of the control flow need not
// place phis.
namespace spvlower {

Value add_function_variable(Module& module, Function& function, Type* type);

// These add an instruction at the end of the block's body.
Value append_to_block(Module& module, Block& block, Op op, Type* type, Operands operands);
Value append_load(Module& module, Block& block, Value variable);
void append_store(Module& module, Block& block, Value variable, Value value);

// Replaces the block's phis by stores in its predecessors and loads at its start.
void demote_phis(Module& module, Block& block);

// Spills each value whose definition no longer dominates a use, or recomputes it if it is a pointer
// or a handle. Every execution must still pass the definition before the use.
void repair_dominance(Module& module, Function& function);

}  // namespace spvlower
