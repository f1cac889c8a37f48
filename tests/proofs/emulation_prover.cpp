#include "proofs/emulation_prover.hpp"

#include <numeric>
#include <set>

#include "passes/operations/classes.hpp"
#include "passes/passes.hpp"
#include "proofs/prover.hpp"
#include "proofs/scratch_function.hpp"
#include "proofs/translation.hpp"

namespace spvlower::proofs {
namespace {

Value make_operand(ScratchFunction& function, const Number& number) {
  Type* type = function.module.number_type(number.scalar, number.width, number.component_count);
  if (number.constant) return function.module.constant(type, *number.constant);
  if (number.extension == Op::Nop) return function.add_parameter(type);
  return function.add(number.extension, type,
                      {make_operand(function, {Scalar::kInt, 32, number.component_count})});
}

Value make_instruction(ScratchFunction& function, const Emulation& emulation) {
  Values operands;
  for (const Number& operand : emulation.operands)
    operands.push_back(make_operand(function, operand));
  const Number& result = emulation.result;
  Type* type = function.module.number_type(result.scalar, result.width, result.component_count);
  const bool is_pair = get_op_info(emulation.op).signature == Signature::kIntPair;
  return function.add(emulation.op, is_pair ? function.module.tuple_type({type, type}) : type,
                      operands);
}

// A lowered type may still be moved about, and so may a narrow one be selected: retyping does that.
bool is_unlowered(const Node& node, const LoweringPlan& plan) {
  const OpInfo& info = get_op_info(node.op);
  const bool computes =
      info.signature == Signature::kIntPair ||
      (info.is_componentwise() && (node.op != Op::Select || node.type->width == 64));
  const bool is_internal = info.has(kPseudo) && info.is_componentwise();
  return is_internal || plan.lowers(get_operation_class(node)) ||
         (computes && (get_used_type_flags(node) & plan.lowered_types()) != 0);
}

const Node* find_unlowered(const Node* node, const LoweringPlan& plan,
                           std::set<const Node*>& seen) {
  if (node->block == nullptr || !seen.insert(node).second) return nullptr;
  if (is_unlowered(*node, plan)) return node;
  for (Value operand : node->operands()) {
    if (const Node* found = find_unlowered(operand, plan, seen)) return found;
  }
  return nullptr;
}

z3::expr make_refinement_claim(const Component& after, Component before, Op op) {
  if (op != Op::FloatToHalf) return refines(after, before);
  // These bits are a half's, and a NaN's may be any NaN's.
  before.value = get_float(resize_bits(before.value, 16));
  return refines({resize_bits(after.value, 16), after.poison, after.undefined}, before) &&
         z3::lshr(after.value, 16) == 0;
}

}  // namespace

std::string refute_emulation(const Emulation& emulation, Evidence evidence) {
  ScratchFunction function;
  function.module.capabilities = {Capability::Int64, Capability::Int16, Capability::Int8};
  function.result() = make_instruction(function, emulation);
  z3::context z3;
  Translation original(z3);
  const Components before = original.get_components(function.result());

  Context context(function.module, {.lowered = emulation.lowered});
  lower_operations(context);
  finalize_operations(context);
  std::set<const Node*> seen;
  if (const Node* unlowered = find_unlowered(function.result(), context.plan, seen))
    return "the lowered code still has " + std::string(get_short_name(unlowered->op));

  // The passes change nodes in place. Parameters stay, and so do their variables.
  Translation lowered(z3);
  const Components& after = lowered.get_components(function.result());
  z3::expr claim = z3.bool_val(true);
  for (size_t component = 0; component < before.size(); ++component)
    claim = claim && make_refinement_claim(after.at(component), before[component], emulation.op);
  if (evidence == Evidence::kSamples) return refute_by_samples(claim, lowered.get_inputs());
  Cases cases{original.get_inputs().back(), std::vector<uint64_t>(emulation.cases)};
  std::iota(cases.values.begin(), cases.values.end(), 0);
  return refute_by_cases(claim, {&cases, 1});
}

}  // namespace spvlower::proofs
