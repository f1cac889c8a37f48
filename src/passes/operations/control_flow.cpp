#include "passes/operations/control_flow.hpp"

#include "analysis/known_bits.hpp"
#include "emulate/integer/u64.hpp"
#include "emulate/words.hpp"
#include "passes/operations/float64_signs.hpp"
#include "rewrite/rebuild.hpp"

namespace spvlower {
namespace {

void compute_header_phi_known_bits(const LoweringPlan& plan, Node& phi) {
  if (phi.type->is_int()) return compute_loop_known_bits(phi);
  if (plan.lowers(kFloat64) && !plan.computes_doubles_in_floats() && has_clear_sign(phi))
    phi.possible_ones = low_mask(63);
}

}  // namespace

PhiSplitter::PhiSplitter(Builder& builder) : builder_(builder) {
  for (Block* block : builder.function().order) split_phis(*block);
}

void PhiSplitter::split_phis(Block& block) {
  Module& module = builder_.module();
  const LoweringPlan& plan = builder_.plan();
  std::vector<SplitPhi> phis;
  block.phis.erase_if([&](Value phi) {
    if (phi->type->width != 64 || !(plan.lowers(kPhi64) || plan.lowers_type(phi->type)))
      return false;
    phis.push_back({phi, {}});
    return true;
  });
  for (auto& [original, words] : phis) {
    if (block.is_loop_header()) compute_header_phi_known_bits(plan, *original);
    for (uint32_t index = 0; index < 2U * original->type->component_count; ++index) {
      Value word = block.phis.push_back(make_phi(module, block, module.uint_type()));
      word->location = original->location;
      word->possible_ones = original->possible_ones >> (index % 2 * 32) & low_mask(32);
      words.push_back(word);
    }
  }
  if (phis.empty()) return;
  split_phis_.resize(block.preorder_index + 1);
  split_phis_.back() = std::move(phis);
}

std::span<const PhiSplitter::SplitPhi> PhiSplitter::get_split_phis(const Block& block) const {
  if (block.preorder_index >= split_phis_.size()) return {};
  return split_phis_[block.preorder_index];
}

void PhiSplitter::pack_results(const Block& block) const {
  for (const auto& [original, word_phis] : get_split_phis(block)) {
    Values words;
    for (Value phi : word_phis)
      words.push_back(phi->possible_ones == 0 ? builder_.module().u32(0)
                                              : resolve_replacement(phi));
    builder_.location = original->location;
    Value value = from_words(builder_, words, original->type);
    if (original->has(kNonUniform))
      value = builder_.emit(Op::CopyObject, original->type, {value}, kNonUniform);
    replace(builder_.module(), *original, value);
  }
}

void PhiSplitter::unpack_operands(const Block& block) const {
  for (const auto& [successor, slot] : block.successors) {
    for (const auto& [original, word_phis] : get_split_phis(*successor)) {
      const Values words = to_words(builder_, resolve_replacement(original->operand(slot)));
      for (size_t index = 0; index < word_phis.size(); ++index)
        word_phis[index]->operand(slot) = words[index];
    }
  }
}

// Case literals are as wide as the selector, so a 64-bit selector becomes the number of its case.
void lower_switch(Builder& builder, Node& terminator) {
  Module& module = builder.module();
  Value selector = resolve_replacement(terminator.operand(0));
  const Operands cases = terminator.operands().subspan(2);
  Values operands{nullptr, terminator.operand(1)};
  if (selector->type->width < 64) {
    operands[0] = to_word(builder, selector, false).value;
    for (size_t index = 0; index < cases.size(); index += 2) {
      const uint64_t literal = cases[index]->constant_value() & selector->type->mask();
      operands.append(Operands{module.literal(static_cast<uint32_t>(literal)), cases[index + 1]});
    }
  } else {
    const U64 value = split(builder, selector);
    Int selected_case = make_word_constant(builder, 0);
    for (uint32_t index = 0; index < cases.size(); index += 3) {
      const uint32_t case_number = index / 3 + 1;
      const uint64_t literal =
          cases[index + 1]->constant_value() << 32 | cases[index]->constant_value();
      selected_case = select(value == value.make_constant(literal), case_number, selected_case);
      operands.append(Operands{module.literal(case_number), cases[index + 2]});
    }
    operands[0] = selected_case.value;
  }
  module.set_operands(terminator, operands);
}

}  // namespace spvlower
