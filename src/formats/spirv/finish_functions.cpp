#include "formats/spirv/finish_functions.hpp"

#include "analysis/dominators.hpp"
#include "analysis/verifier.hpp"
#include "ir/node_map.hpp"
#include "ir/op_table.hpp"
#include "rewrite/cfg_editor.hpp"

namespace spvlower {
namespace {

// `slots` is scratch space for the index of each block among the predecessors.
void order_phi_operands(const Module& module, Block& block, NodeMap<uint32_t>& slots) {
  const auto& predecessors = block.predecessors;
  const size_t predecessor_count = predecessors.size() + block.unreachable_predecessors.size();
  for (uint32_t slot = 0; slot < predecessors.size(); ++slot) slots[predecessors[slot]] = slot;
  for (Value phi : block.phis) {
    const auto reject_phi = [&] {
      reject_node(
          module, *phi,
          concat("expected one value for each of its ", predecessor_count, " predecessors"));
    };
    if (phi->operand_count != 2 * predecessor_count) reject_phi();
    Values ordered(predecessors.size(), nullptr);
    for (size_t index = 0; index < phi->operand_count; index += 2) {
      Value predecessor = phi->operand(index + 1);
      if (predecessor->op != Op::Label) reject_phi();
      if (!as_block(predecessor)->reachable()) continue;
      const uint32_t slot = slots.get(predecessor);
      if (slot >= predecessors.size() || predecessors[slot] != predecessor) reject_phi();
      ordered[slot] = phi->operand(index);
    }
    if (ordered.empty() || std::ranges::count(ordered, nullptr) != 0) reject_phi();
    phi->operand_count = static_cast<uint32_t>(ordered.size());
    std::ranges::copy(ordered, phi->operand_data);
  }
}

void mark_if_opaque(Value instruction) {
  if (touches_opaque_type(*instruction)) instruction->flags |= kNoSimplify;
}

}  // namespace

void finish_functions(Module& module, bool has_opaque_types) {
  NodeMap<uint32_t> slots(module.node_count());
  for (Function* function : module.functions) {
    for (Value parameter : function->parameters) parameter->block = function->blocks[0];
    for (Block* block : function->blocks) verify_branches(module, *block);
    analyze_control_flow(*function);
    for (Block* block : function->blocks) {
      if (!block->reachable()) {
        reduce_to_stub(module, *block);
        continue;
      }
      if (!block->phis.empty()) order_phi_operands(module, *block, slots);
      if (has_opaque_types) block->for_each_instruction(mark_if_opaque);
    }
  }
}

}  // namespace spvlower
