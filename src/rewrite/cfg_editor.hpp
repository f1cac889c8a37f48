#pragma once

#include "ir/module.hpp"
#include "ir/node_map.hpp"

// The only code that changes edges, merge instructions and the order of blocks. An edit keeps each
// phi operand with its predecessor and marks the function's analyses stale. New blocks join
// Function::blocks when update_control_flow ends a series of edits.
namespace spvlower {

// An empty block without a terminator, laid out directly after `anchor`.
Block* insert_block_after(Module& module, Block& anchor);
// Undoes the latest insert_block_after(anchor).
void remove_inserted_block(Block& anchor);

// Sets the merge instruction or the terminator of `block`. A terminator adds its edges; phis in
// their targets take an undefined value for them.
void set_merge(Module& module, Block& block, Op op, Operands operands);
void set_terminator(Module& module, Block& block, Op op, Operands operands);

// Gives `to` the terminator and the outgoing edges of `from`, and leaves `from` without a
// terminator. A selection merge moves too, but a loop merge stays where the back edge leads.
void move_terminator(Module& module, Block& from, Block& to);

// Makes the edge from `from` to `old_target` lead to `new_target`.
void redirect_edge(Block& from, Block& old_target, Block& new_target);

// Moves the instructions from `position` on, and the terminator, into a new block, which `block`
// branches to. Returns the new block.
Block* split_block(Module& module, Block& block, size_t position);

// Moves a loop's header into a new block, and returns that. `header` keeps the edges that enter the
// loop, and so becomes its preheader. Needs current dominators.
Block* split_loop_header(Module& module, Block& header);

// Copies `region` after `anchor`, in order, and records each copy in `copies`. Operands that
// already have an entry there are substituted. No edge may enter or leave the region.
void clone_region(Module& module, std::span<Block* const> region, Block& anchor,
                  NodeMap<Value>& copies);

// The instruction with the same operands and annotations, in no block yet.
Value clone_instruction(Module& module, const Node& instruction);

// Empties a block that nothing reaches. It must stay if a merge instruction names it.
void reduce_to_stub(Module& module, Block& block);

// Lays out the new blocks, recomputes edges and dominators, and repairs what depends on them. Does
// nothing if the function was not edited.
void update_control_flow(Module& module, Function& function);

}  // namespace spvlower
