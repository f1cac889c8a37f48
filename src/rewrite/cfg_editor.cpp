#include "rewrite/cfg_editor.hpp"

#include <unordered_map>
#include <utility>

#include "analysis/dominators.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

Value make_in_block(Module& module, Block& block, Op op, Type* type, Operands operands) {
  Value node = module.make(op, type, operands);
  node->block = &block;
  return node;
}

void add_edge(Block& from, Block& to) {
  if (to.predecessors.empty() || to.predecessors.back() != &from) to.predecessors.push_back(&from);
  from.successors.push_back({&to, static_cast<uint32_t>(to.predecessors.size() - 1)});
}

// A loop of one block is its own continue target. Once it has several, it gets a separate one.
void add_continue_block(Module& module, Block& header, Block& last) {
  const auto back_edge = std::ranges::find(last.successors, &header, &Edge::to);
  if (header.merge->operand(1) != &header || back_edge == last.successors.end()) return;
  const uint32_t slot = back_edge->slot;
  Block* latch = insert_block_after(module, last);
  redirect_edge(last, header, *latch);
  latch->terminator = make_in_block(module, *latch, Op::Branch, module.none(), {&header});
  latch->successors.push_back({&header, slot});
  header.predecessors[slot] = latch;
  header.merge->operand(1) = latch;
}

void lay_out_inserted_blocks(Function& function) {
  SmallVector<Block*, 32> layout;
  for (Block* block : function.blocks) {
    for (; block != nullptr; block = std::exchange(block->next_inserted, nullptr))
      layout.push_back(block);
  }
  function.blocks.assign(layout);
}

// `old_predecessors` names the source of each operand that the phis have now.
void reorder_phi_operands(Module& module, Block& block, std::span<Block* const> old_predecessors) {
  const auto is_complete = [&](Value phi) { return phi->operand_count == old_predecessors.size(); };
  if (std::ranges::equal(old_predecessors, block.predecessors) &&
      std::ranges::all_of(block.phis, is_complete)) {
    return;
  }
  std::unordered_map<const Block*, size_t> old_slots;
  for (size_t slot = 0; slot < old_predecessors.size(); ++slot)
    old_slots.emplace(old_predecessors[slot], slot);
  for (Value phi : block.phis) {
    Values operands;
    for (const Block* predecessor : block.predecessors) {
      const auto found = old_slots.find(predecessor);
      if (found != old_slots.end() && found->second < phi->operand_count) {
        operands.push_back(phi->operand(found->second));
      } else {
        // OpUndef cannot have a logical pointer type.
        const bool is_handle = (phi->type->type_flags & kHasHandle) != 0;
        operands.push_back(is_handle ? module.null(phi->type) : module.undef(phi->type));
      }
    }
    module.set_operands(*phi, operands);
  }
}

// SPIR-V requires an OpSampledImage to be in the block of each of its users.
void repeat_sampled_images(Module& module, Block& block) {
  const auto is_remote = [&](Value operand) {
    return operand->op == Op::SampledImage && operand->block != &block;
  };
  const auto has_remote = [&](Value node) {
    return std::ranges::any_of(node->operands(), is_remote);
  };
  if (std::ranges::none_of(block.body, has_remote)) return;
  const Values body(block.body);
  block.body.clear();
  for (Value instruction : body) {
    for (Value& operand : instruction->operands()) {
      if (!is_remote(operand)) continue;
      operand = block.body.push_back(clone_instruction(module, *operand));
      operand->block = &block;
    }
    block.body.push_back(instruction);
  }
}

// DebugFunctionDefinition must be in the entry block.
void return_definition_record(Block& block, Block& entry) {
  block.body.erase_if([&](Value instruction) {
    if (!is_debug_info(*instruction, DebugOp::kFunctionDefinition)) return false;
    entry.body.push_back(instruction)->block = &entry;
    return true;
  });
}

}  // namespace

Block* insert_block_after(Module& module, Block& anchor) {
  Block* block = module.make_block(*anchor.function);
  block->next_inserted = std::exchange(anchor.next_inserted, block);
  anchor.function->has_stale_analyses = true;
  return block;
}

void remove_inserted_block(Block& anchor) {
  anchor.next_inserted = anchor.next_inserted->next_inserted;
}

void set_merge(Module& module, Block& block, Op op, Operands operands) {
  block.merge = make_in_block(module, block, op, module.none(), operands);
}

void set_terminator(Module& module, Block& block, Op op, Operands operands) {
  block.terminator = make_in_block(module, block, op, module.none(), operands);
  block.successors.clear();
  for (Value operand : operands) {
    if (operand->op == Op::Label) add_edge(block, *as_block(operand));
  }
  block.function->has_stale_analyses = true;
}

void move_terminator(Module& module, Block& from, Block& to) {
  to.terminator = std::exchange(from.terminator, nullptr);
  to.terminator->block = &to;
  to.successors.assign(from.successors);
  from.successors.clear();
  for (const auto& [successor, slot] : to.successors) successor->predecessors[slot] = &to;
  if (from.is_loop_header()) {
    add_continue_block(module, from, to);
  } else if (from.merge != nullptr) {
    to.merge = std::exchange(from.merge, nullptr);
    to.merge->block = &to;
  }
}

void redirect_edge(Block& from, Block& old_target, Block& new_target) {
  std::ranges::replace(from.terminator->operands(), &old_target, &new_target);
  from.successors.erase_if([&](const Edge& edge) { return edge.to == &old_target; });
  add_edge(from, new_target);
  from.function->has_stale_analyses = true;
}

Block* split_block(Module& module, Block& block, size_t position) {
  Block* tail = insert_block_after(module, block);
  tail->body.assign(Operands(block.body).subspan(position));
  block.body.resize(position);
  for (Value instruction : tail->body) instruction->block = tail;
  move_terminator(module, block, *tail);
  set_terminator(module, block, Op::Branch, {tail});
  return tail;
}

Block* split_loop_header(Module& module, Block& header) {
  const auto back_edge = std::ranges::find_if(
      header.predecessors, [&](const Block* source) { return header.dominates(source); });
  const auto back_slot = static_cast<size_t>(back_edge - header.predecessors.begin());
  Value merge = std::exchange(header.merge, nullptr);
  Block* loop = split_block(module, header, 0);
  loop->merge = merge;
  merge->block = loop;
  std::ranges::replace(merge->operands(), &header, loop);
  // The back edge may come from a continue target that nothing reaches.
  for (Block* source : header.unreachable_predecessors) {
    if (source == merge->operand(1)) redirect_edge(*source, header, *loop);
  }
  if (back_slot == header.predecessors.size()) return loop;

  redirect_edge(*header.predecessors[back_slot], header, *loop);
  for (Value& phi : header.phis) {
    Value entering = make_in_block(module, header, Op::Phi, phi->type, phi->operands());
    module.set_operands(*phi, {entering, phi->operand(back_slot)});
    phi->block = loop;
    loop->phis.push_back(std::exchange(phi, entering));
  }
  return loop;
}

Value clone_instruction(Module& module, const Node& instruction) {
  Value copy = module.make(instruction.op, instruction.type, instruction.operands());
  copy->flags = instruction.flags;
  copy->location = instruction.location;
  module.copy_annotations(instruction, *copy, [](const Annotation&) { return true; });
  return copy;
}

void clone_region(Module& module, std::span<Block* const> region, Block& anchor,
                  NodeMap<Value>& copies) {
  Block* last = &anchor;
  for (const Block* block : region) {
    copies[block] = last = insert_block_after(module, *last);
    const auto clone = [&](const Node* instruction) {
      Value copy = copies[instruction] = clone_instruction(module, *instruction);
      copy->block = last;
      return copy;
    };
    for (const Node* phi : block->phis) last->phis.push_back(clone(phi));
    for (const Node* instruction : block->body) last->body.push_back(clone(instruction));
    if (block->merge != nullptr) last->merge = clone(block->merge);
    last->terminator = clone(block->terminator);
  }
  for (const Block* block : region) {
    Block& copy = *as_block(copies[block]);
    for (const Block* source : block->predecessors)
      copy.predecessors.push_back(as_block(copies[source]));
    for (const auto& [successor, slot] : block->successors)
      copy.successors.push_back({as_block(copies[successor]), slot});
    copy.for_each_instruction([&](Value instruction) {
      for (Value& operand : instruction->operands()) {
        operand = resolve_replacement(operand);
        if (Value substitute = copies.get(operand)) operand = substitute;
      }
    });
  }
}

void reduce_to_stub(Module& module, Block& block) {
  block.phis.clear();
  block.body.clear();
  Node& terminator = *block.terminator;
  if (terminator.op == Op::BranchConditional) {
    terminator.operand(0) = module.constant(module.bool_type(), 0);
  } else if (terminator.op == Op::Switch) {
    Values operands{module.u32(0), terminator.operand(1)};
    for (Value operand : terminator.operands().subspan(2)) {
      if (operand->op != Op::Label) continue;
      operands.append(Operands{module.literal(static_cast<uint32_t>(operands.size())), operand});
    }
    module.set_operands(terminator, operands);
  } else if (terminator.op != Op::Branch) {
    terminator.op = Op::Unreachable;
    terminator.operand_count = 0;
  }
}

void update_control_flow(Module& module, Function& function) {
  if (!function.has_stale_analyses) return;
  lay_out_inserted_blocks(function);
  std::vector<std::pair<Block*, std::vector<Block*>>> old_predecessors;
  for (Block* block : function.blocks) {
    if (!block->phis.empty())
      old_predecessors.emplace_back(block, std::vector(std::from_range, block->predecessors));
  }
  analyze_control_flow(function);
  for (Block* block : function.blocks) {
    if (!block->reachable()) {
      reduce_to_stub(module, *block);
    } else if (!function.is_helper && block != function.blocks[0]) {
      repeat_sampled_images(module, *block);
      return_definition_record(*block, *function.blocks[0]);
    }
  }
  for (const auto& [block, sources] : old_predecessors)
    reorder_phi_operands(module, *block, sources);
}

}  // namespace spvlower
