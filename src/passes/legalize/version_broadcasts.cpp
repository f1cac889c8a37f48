#include "passes/legalize/version_downgrade.hpp"

namespace spvlower {
namespace {

void replace_dynamic_broadcast(Module& module, Node& broadcast) {
  if (broadcast.op == Op::GroupNonUniformBroadcast) {
    broadcast.op = Op::GroupNonUniformShuffle;
    return module.require(Capability::GroupNonUniformShuffle);
  }
  const auto insert = [&](Op op, Type* type, Operands operands) {
    Value node = broadcast.block->body.push_back(module.make(op, type, operands));
    node->block = broadcast.block;
    node->location = broadcast.location;
    return node;
  };
  Value index = broadcast.operand(2);
  Value result = nullptr;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    Value value = insert(broadcast.op, broadcast.type,
                         {broadcast.operand(0), broadcast.operand(1), module.u32(lane)});
    if (result != nullptr) {
      Value is_selected =
          insert(Op::IEqual, module.bool_type(), {index, module.constant(index->type, lane)});
      value = insert(Op::Select, broadcast.type, {is_selected, value, result});
    }
    result = value;
  }
  broadcast.op = Op::CopyObject;
  module.set_operands(broadcast, {result});
}

}  // namespace

void replace_dynamic_broadcasts(Module& module) {
  const auto is_dynamic_broadcast = [](const Node* node) {
    return (node->op == Op::GroupNonUniformBroadcast ||
            node->op == Op::GroupNonUniformQuadBroadcast) &&
           node->operand(2)->block != nullptr;
  };
  for (const Function* function : module.functions) {
    for (Block* block : function->order) {
      if (std::ranges::none_of(block->body, is_dynamic_broadcast)) continue;
      const Values body(block->body);
      block->body.clear();
      for (Value instruction : body) {
        if (is_dynamic_broadcast(instruction)) replace_dynamic_broadcast(module, *instruction);
        block->body.push_back(instruction);
      }
    }
  }
}

}  // namespace spvlower
