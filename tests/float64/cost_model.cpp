#include "float64/cost_model.hpp"

#include "ir/op_table.hpp"

namespace spvlower::test {

CostModel::CostModel(const Module& module, Value invocation_id) {
  if (invocation_id != nullptr) is_address_arithmetic_[invocation_id] = 1;
  for (const Function* function : module.functions)
    function->for_each_instruction([&](Value node) { record_uses(*node); });
}

uint32_t CostModel::get_cost(const Node& node) const {
  if (is_address_arithmetic_.get(&node) != 0 || is_access_chain(node.op)) return 0;
  const uint32_t component_count = std::max<uint32_t>(node.type->component_count, 1);
  switch (node.op) {
    case Op::Phi:
    case Op::Bitcast:
    case Op::GlslPackDouble2x32:
    case Op::GlslUnpackDouble2x32:
    case Op::CopyObject:
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
    case Op::Branch:
    case Op::SelectionMerge:
    case Op::LoopMerge:
    case Op::Return:
    case Op::ReturnValue:
    case Op::Unreachable: return 0;
    case Op::Load:
    case Op::Store: return has_host_layout(node.operand(0)->type->storage()) ? 0 : 2;
    case Op::FunctionCall: return 2;
    case Op::FDiv:
    case Op::GlslSqrt:
    case Op::GlslInverseSqrt:
    case Op::GlslExp2:
    case Op::GlslLog2: return 4 * component_count;
    case Op::UDiv:
    case Op::UMod:
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return (node.operand(1)->has(kKnown) ? 4 : 20) * component_count;
    case Op::Any:
    case Op::All:
    case Op::Dot: return node.operand(0)->type->component_count;
    default: break;
  }
  if (get_op_info(node.op).signature != Signature::kIntPair) return component_count;
  return (results_used_.get(&node) == 3 ? 2U : 1U) * node.operand(0)->type->component_count;
}

void CostModel::record_uses(const Node& node) {
  const auto depends_on_id = [&](Value operand) {
    return is_address_arithmetic_.get(operand) != 0;
  };
  const auto is_fixed = [&](Value operand) {
    return depends_on_id(operand) || operand->has(kKnown) || operand->op == Op::Literal;
  };
  is_address_arithmetic_[&node] = static_cast<uint32_t>(
      node.op != Op::Phi && std::ranges::any_of(node.operands(), depends_on_id) &&
      std::ranges::all_of(node.operands(), is_fixed));
  for (Value operand : node.operands()) {
    results_used_[operand] |= node.op == Op::CompositeExtract ? 1U << node.literal(1) % 32 : 3;
  }
}

}  // namespace spvlower::test
