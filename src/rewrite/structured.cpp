#include "rewrite/structured.hpp"

#include "analysis/known_bits.hpp"
#include "rewrite/cfg_editor.hpp"

namespace spvlower {
namespace {

// Continues in `block`, with the dominator information that value numbering and hoisting read.
void enter_new_block(Builder& builder, Block& block, Block& dominator) {
  block.dominator = &dominator;
  block.dominator_depth = dominator.dominator_depth + 1;
  block.loop = dominator.loop;
  builder.enter(block);
}

Block& append_block(Builder& builder, Block& dominator) {
  Block& block = *insert_block_after(builder.module(), builder.block());
  enter_new_block(builder, block, dominator);
  return block;
}

// A block that is being rebuilt keeps its terminator until the rewriter has seen it. `rebuild` then
// moves it to the last block, and joins the old block to the first new one.
Block& get_unterminated_block(Builder& builder) {
  Block& block = builder.block();
  return block.terminator == nullptr ? block : append_block(builder, block);
}

Value add_phi(Builder& builder, Value first, Value second) {
  Value phi = builder.module().make(Op::Phi, first->type, {first, second});
  phi->block = &builder.block();
  return builder.block().phis.push_back(phi);
}

// One side of a selection. `first` and `last` are null if it computes nothing.
struct Arm {
  Block* first;
  Block* last;
  Values results;
};

Arm emit_arm(Builder& builder, Block& header, bool may_omit, FunctionRef<Values()> body,
             Operands typed_like) {
  Block& previous = builder.block();
  Block& first = append_block(builder, header);
  Values results = body();
  for (size_t index = 0; index < typed_like.size(); ++index)
    results[index] = builder.cast(results[index], typed_like[index]->type);
  if (!may_omit || &builder.block() != &first || !first.body.empty())
    return {&first, &builder.block(), results};
  remove_inserted_block(previous);
  builder.enter(previous);
  return {nullptr, nullptr, results};
}

}  // namespace

Values if_(Builder& builder, Value condition, FunctionRef<Values()> then,
           FunctionRef<Values()> otherwise) {
  if (condition->has(kKnown)) return condition->constant_value() != 0 ? then() : otherwise();
  Module& module = builder.module();
  Block& header = get_unterminated_block(builder);
  const Arm taken = emit_arm(builder, header, true, then, {});
  const Arm other = emit_arm(builder, header, taken.first != nullptr, otherwise, taken.results);
  Block& merge = append_block(builder, header);
  set_merge(module, header, Op::SelectionMerge, {&merge, module.literal(0)});
  set_terminator(module, header, Op::BranchConditional,
                 {condition, taken.first != nullptr ? taken.first : &merge,
                  other.first != nullptr ? other.first : &merge});
  for (Block* last : {taken.last, other.last}) {
    if (last != nullptr) set_terminator(module, *last, Op::Branch, {&merge});
  }

  // The header's own edge, if it has one, is the merge block's first.
  const Values& first = other.first == nullptr ? other.results : taken.results;
  const Values& second = other.first == nullptr ? taken.results : other.results;
  Values results = first;
  for (size_t index = 0; index < results.size(); ++index) {
    if (first[index] == second[index]) continue;
    results[index] = add_phi(builder, first[index], second[index]);
    if (results[index]->type->is_int()) compute_known_bits(*results[index]);
  }
  return results;
}

void if_(Builder& builder, Value condition, FunctionRef<void()> then) {
  const auto without_results = [&] {
    then();
    return Values();
  };
  if_(builder, condition, without_results, [] { return Values(); });
}

Values loop(Builder& builder, Operands initial, FunctionRef<Value(Operands)> condition,
            FunctionRef<Values(Operands)> step) {
  Module& module = builder.module();
  const auto branch_to_new_block = [&]() -> Block& {
    Block& from = builder.block();
    Block& to = append_block(builder, from);
    set_terminator(module, from, Op::Branch, {&to});
    return to;
  };
  get_unterminated_block(builder);
  Block& header = branch_to_new_block();
  Values state;
  for (Value value : initial) state.push_back(add_phi(builder, value, value));

  branch_to_new_block();
  Value continues = condition(state);
  Block& test = builder.block();
  Block& body = append_block(builder, test);
  const Values next = step(state);
  for (size_t index = 0; index < state.size(); ++index)
    state[index]->operand(1) = builder.cast(next[index], state[index]->type);
  Block& latch = branch_to_new_block();
  set_terminator(module, latch, Op::Branch, {&header});

  Block& merge = append_block(builder, test);
  set_merge(module, header, Op::LoopMerge, {&merge, &latch, module.literal(0)});
  set_terminator(module, test, Op::BranchConditional, {continues, &body, &merge});
  return state;
}

void for_each_index(Builder& builder, Value count, FunctionRef<void(Value)> body) {
  Module& module = builder.module();
  loop(
      builder, {module.u32(0)},
      [&](Operands state) {
        return builder.emit(Op::ULessThan, module.bool_type(), {state[0], count});
      },
      [&](Operands state) {
        body(state[0]);
        return Values{builder.emit(Op::IAdd, module.uint_type(), {state[0], module.u32(1)})};
      });
}

}  // namespace spvlower
