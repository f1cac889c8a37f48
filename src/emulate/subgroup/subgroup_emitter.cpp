#include "emulate/subgroup/subgroup_emitter.hpp"

#include "emulate/subgroup/ballot_math.hpp"
#include "emulate/subgroup/categories.hpp"
#include "emulate/words.hpp"
#include "ir/entry_point.hpp"

namespace spvlower {
namespace {

// An instruction that is not in any block.
struct PendingInstruction {
  PendingInstruction(Module& module, Op op, Type* type, Operands after_scope)
      : operands{module.u32(std::to_underlying(Scope::Subgroup))} {
    operands.append(after_scope);
    node.op = op;
    node.type = type;
    node.operand_data = operands.data();
    node.operand_count = static_cast<uint32_t>(operands.size());
  }
  PendingInstruction(const PendingInstruction&) = delete;
  PendingInstruction& operator=(const PendingInstruction&) = delete;

  Values operands;
  Node node;
};

}  // namespace

Value convert_bool_to_word(Builder& builder, Value value) {
  return select(as_bool(builder, value), 1, 0).value;
}

Value convert_word_to_bool(Builder& builder, Value value) {
  return (as_int(builder, value) != 0).value;
}

bool SubgroupEmitter::is_native(const Builder& builder, Op op, Type* type,
                                Operands operands) const {
  return is_native_subgroup_instruction(module_, builder.plan(),
                                        PendingInstruction(module_, op, type, operands).node);
}

Value SubgroupEmitter::try_native(Builder& builder, Op op, Type* type, Operands operands) {
  if (!is_native(builder, op, type, operands)) return nullptr;
  const PendingInstruction instruction(module_, op, type, operands);
  module_.require(find_subgroup_category(instruction.node)->capability);
  return builder.emit(op, type, instruction.operands);
}

Value SubgroupEmitter::emit(Builder& builder, Op op, Type* type, Operands operands) {
  if (Value result = try_native(builder, op, type, operands)) return result;
  return expand_instruction(builder, PendingInstruction(module_, op, type, operands).node);
}

Int SubgroupEmitter::make_ballot(Bool predicate) {
  Builder& builder = *predicate.builder;
  return as_int(builder, emit(builder, Op::GroupNonUniformBallot, module_.uint_type(32, 4),
                              {predicate.value}));
}

Int SubgroupEmitter::get_active_lanes(Builder& builder) {
  return make_ballot(as_bool(builder, module_.constant(module_.bool_type(), 1)));
}

Bool SubgroupEmitter::vote_any(Bool predicate) {
  Builder& builder = *predicate.builder;
  return as_bool(builder,
                 emit(builder, Op::GroupNonUniformAny, predicate.type(), {predicate.value}));
}

Value SubgroupEmitter::shuffle(Value value, Int source_lane) {
  return emit(*source_lane.builder, Op::GroupNonUniformShuffle, value->type,
              {value, source_lane.value});
}

Value SubgroupEmitter::expand(Builder& builder, const Node& node) {
  origin_ = &node;
  return builder.cast(expand_instruction(builder, node), node.type);
}

Value SubgroupEmitter::expand_instruction(Builder& builder, const Node& node) {
  if (is_subgroup_reduction(node.op)) return expand_reduction(builder, node);
  if (node.op == Op::GroupNonUniformElect) return module_.constant(node.type, 1);
  const Bool predicate = as_bool(builder, node.operand(1));
  switch (node.op) {
    case Op::GroupNonUniformAny: return emulate_any(predicate).value;
    case Op::GroupNonUniformAll: return (!vote_any(!predicate)).value;
    case Op::GroupNonUniformAllEqual: return expand_all_equal(builder, node.operand(1));
    case Op::GroupNonUniformBallot: return emulate_ballot(predicate).value;
    case Op::GroupNonUniformInverseBallot:
    case Op::GroupNonUniformBallotBitExtract:
    case Op::GroupNonUniformBallotBitCount:
    case Op::GroupNonUniformBallotFindLSB:
    case Op::GroupNonUniformBallotFindMSB: return expand_ballot_query(builder, node);
    default: return expand_move(builder, node);
  }
}

Value SubgroupEmitter::expand_all_equal(Builder& builder, Value value) {
  Type* type = value->type;
  const Op equal = type->is_float() ? Op::FOrdEqual
                   : type->is_int() ? Op::IEqual
                                    : Op::LogicalEqual;
  Value first = emit(builder, Op::GroupNonUniformBroadcastFirst, type, {value});
  Value is_equal = builder.emit(equal, module_.bool_type(type->component_count), {value, first});
  if (type->is_vector()) is_equal = builder.emit(Op::All, module_.bool_type(), {is_equal});
  return emit(builder, Op::GroupNonUniformAll, module_.bool_type(), {is_equal});
}

Value SubgroupEmitter::expand_ballot_query(Builder& builder, const Node& node) {
  const bool is_count = node.op == Op::GroupNonUniformBallotBitCount;
  const Int ballot = as_int(builder, node.operand(is_count ? 2 : 1));
  if (node.op == Op::GroupNonUniformInverseBallot)
    return has_lane(ballot, inputs_.load_lane(builder)).value;
  if (node.op == Op::GroupNonUniformBallotBitExtract)
    return has_lane(ballot, to_word(builder, node.operand(2), false)).value;
  const auto operation =
      is_count ? static_cast<GroupOperation>(node.literal(1)) : GroupOperation::Reduce;
  const Int end_lane =
      operation == GroupOperation::Reduce
          ? inputs_.load_size(builder)
          : inputs_.load_lane(builder) + uint64_t{operation == GroupOperation::InclusiveScan};
  const Int lanes = ballot & make_lanes_below(end_lane);
  const Int result = is_count                                      ? count_lanes(lanes)
                     : node.op == Op::GroupNonUniformBallotFindLSB ? find_lowest_lane(lanes)
                                                                   : find_highest_lane(lanes);
  return zero_extend(result, node.type->width).value;
}

Value SubgroupEmitter::expand_move(Builder& builder, const Node& node) {
  Value value = node.operand(1);
  if (value->type->is_bool()) {
    Values operands(node.operands().subspan(1));
    operands[0] = convert_bool_to_word(builder, value);
    return convert_word_to_bool(builder, emit(builder, node.op, operands[0]->type, operands));
  }
  if (node.op == Op::GroupNonUniformBroadcastFirst)
    return broadcast(value, find_lowest_lane(get_active_lanes(builder)));
  if (node.op == Op::GroupNonUniformQuadBroadcast || node.op == Op::GroupNonUniformQuadSwap)
    return expand_quad(builder, node);

  const Int argument = to_word(builder, node.operand(2), false);
  if (node.op == Op::GroupNonUniformShuffle) return emulate_shuffle(value, argument);
  if (node.op == Op::GroupNonUniformBroadcast) return broadcast(value, argument);
  const Int lane = inputs_.load_lane(builder);
  switch (node.op) {
    case Op::GroupNonUniformShuffleXor: return shuffle(value, lane ^ argument);
    case Op::GroupNonUniformShuffleUp: return shuffle(value, lane - argument);
    case Op::GroupNonUniformShuffleDown: return shuffle(value, lane + argument);
    default: {
      const Int size = node.operand_count > 3 ? to_word(builder, node.operand(3), false)
                                              : inputs_.load_size(builder);
      const Int rotated = lane + argument;
      const Int changed_bits = lane ^ rotated;
      return shuffle(value, lane ^ (changed_bits & (size - 1)));
    }
  }
}

Value SubgroupEmitter::expand_quad(Builder& builder, const Node& node) {
  Value value = node.operand(1);
  const Int argument = to_word(builder, node.operand(2), false);
  const bool is_swap = node.op == Op::GroupNonUniformQuadSwap;
  if (!is_swap && is_native(builder, node.op, node.type, {value, module_.u32(0)})) {
    Value result = emit(builder, node.op, node.type, {value, module_.u32(0)});
    for (uint32_t index = 1; index < 4; ++index) {
      Value candidate = emit(builder, node.op, node.type, {value, module_.u32(index)});
      Value condition = builder.splat((argument == index).value, node.type->component_count);
      result = builder.emit(Op::Select, node.type, {condition, candidate, result});
    }
    return result;
  }
  if (builder.plan().lowers(kSubgroupBasic))
    reject(
        "a quad needs 4 invocations, and a subgroup without VK_SUBGROUP_FEATURE_BASIC_BIT has 1");
  // Helper invocations take part in quad operations, but need not take part in shuffles.
  if (std::ranges::contains(entry_points_, ExecutionModel::Fragment,
                            [](Value entry) { return get_execution_model(*entry); }))
    reject("a fragment shader needs VK_SUBGROUP_FEATURE_QUAD_BIT to reach helper invocations");
  const Int lane = inputs_.load_lane(builder);
  return shuffle(value, is_swap ? lane ^ (argument + 1) : (lane & ~3U) | argument);
}

void SubgroupEmitter::initialize(Builder& builder, const Node& entry_point) {
  inputs_.initialize(builder, entry_point);
  if (shared_exchange_) shared_exchange_->initialize(builder);
}

}  // namespace spvlower
