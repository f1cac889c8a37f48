#include "rewrite/rebuild.hpp"

#include "analysis/known_bits.hpp"
#include "rewrite/cfg_editor.hpp"

namespace spvlower {
namespace {

// Outside loop headers every operand of a phi is known by the time that its block is reached.
void simplify_phis(Module& module, Block& block) {
  if (block.is_loop_header()) {
    for (Value phi : block.phis) {
      if (phi->type->is_int()) compute_loop_known_bits(*phi);
    }
    return;
  }
  block.phis.erase_if([&](Value phi) {
    if (phi->has(kNoSimplify | kNonUniform)) return false;
    if (std::ranges::count(phi->operands(), phi->operand(0)) == phi->operand_count) {
      replace(module, *phi, phi->operand(0));
      return true;
    }
    if (phi->type->is_int()) compute_known_bits(*phi);
    return false;
  });
}

void inherit_from(Builder& builder, const Node& instruction) {
  builder.location = instruction.location;
  builder.precise = instruction.has(kPrecise);
}

// The blocks in which the rewriter emitted control flow. What such a block dominated is dominated
// by the last of its new blocks, whose values must stay available there.
class SplitBlocks {
 public:
  explicit SplitBlocks(const Function& function) : block_count_(function.order.size()) {}

  void finish(Module& module, Block& block, Block& last) {
    Block* first = block.next_inserted;
    move_terminator(module, block, last);
    set_terminator(module, block, Op::Branch, {first});
    last_blocks_.resize(block_count_);
    last_blocks_[block.preorder_index] = &last;
  }

  void update_dominator(Block& block) const {
    if (last_blocks_.empty()) return;
    if (Block* last = last_blocks_[block.dominator->preorder_index]) block.dominator = last;
    block.dominator_depth = block.dominator->dominator_depth + 1;
  }

 private:
  size_t block_count_;
  std::vector<Block*> last_blocks_;  // By preorder index; empty until a block is split.
};

}  // namespace

void replace(Module& module, Node& old, Value value) {
  old.replacement = value;
  if (old.annotations != nullptr && value->block != nullptr && value->name().empty()) {
    module.copy_annotations(
        old, *value, [](const Annotation& annotation) { return annotation.form == Op::Name; });
  }
}

Value make_phi(Module& module, Block& block, Type* type) {
  Value phi = module.make(Op::Phi, type, Values(block.predecessors.size(), nullptr));
  phi->block = &block;
  return phi;
}

void rebuild(Builder& builder, Rewriter& rewriter) {
  Module& module = builder.module();
  rewriter.begin(builder);
  // An earlier Builder's instructions are not available until this one has kept them.
  const auto forget_users = [](Operands values) {
    for (Value value : values) value->scratch = nullptr;
  };
  forget_users(builder.function().parameters);
  forget_users(builder.function().variables);
  const TypeFlags affected_types =
      builder.hoists() ? TypeFlags{kAllTypeFlags} : rewriter.affected_types;
  SmallVector<Value, 128> body;
  SplitBlocks split_blocks(builder.function());
  for (Block* block : builder.function().order) {
    split_blocks.update_dominator(*block);
    body.assign(block->body);
    block->body.clear();
    builder.enter(*block);
    forget_users(block->phis);
    simplify_phis(module, *block);
    inherit_from(builder, block->phis.empty() ? *block : *block->phis[0]);
    rewriter.enter(*block);
    for (Value instruction : body) {
      if (builder.keep_if_idle(*instruction, affected_types)) continue;
      inherit_from(builder, *instruction);
      Value result = rewriter.rewrite(*instruction);
      if (result == nullptr) result = builder.keep(*instruction);
      if (result != instruction && result != module.none()) replace(module, *instruction, result);
    }
    inherit_from(builder, *block->terminator);
    rewriter.leave(*block);
    for (Value& operand : block->terminator->operands()) operand = resolve_replacement(operand);
    for (const auto& [successor, slot] : block->successors) {
      for (Value phi : successor->phis)
        phi->operand(slot) = resolve_replacement(phi->operand(slot));
    }
    if (&builder.block() != block) split_blocks.finish(module, *block, builder.block());
  }
  update_control_flow(module, builder.function());
}

}  // namespace spvlower
