#include "emulate/subgroup/ballot_math.hpp"
#include "emulate/subgroup/reduction.hpp"
#include "emulate/subgroup/subgroup_emitter.hpp"
#include "emulate/words.hpp"
#include "rewrite/helper_function.hpp"

namespace spvlower {
namespace {

constexpr HelperKind kScan{"subgroup_scan"};

Value select_whole(Bool condition, Value if_true, Value if_false) {
  Builder& builder = *condition.builder;
  return builder.emit(
      Op::Select, if_true->type,
      {builder.splat(condition.value, if_true->type->component_count), if_true, if_false});
}

}  // namespace

// Pointer jumping: each lane links to the previous active lane of its cluster, and each step
// doubles the distance of the links. So inactive lanes are skipped in log2(cluster_size) steps.
Value SubgroupEmitter::scan_by_shuffles(Op combine, GroupOperation operation, Value value,
                                        Int cluster_size) {
  Builder& builder = *cluster_size.builder;
  const Int lane = inputs_.load_lane(builder);
  Int members = get_active_lanes(builder);
  if (operation == GroupOperation::ClusteredReduce) {
    const Int first_lane = lane & -cluster_size;
    members = members & ~make_lanes_below(first_lane);
    members = members & make_lanes_below(first_lane + cluster_size);
  }
  // A negative link ends the chain. Its lane then reads itself, and discards the result.
  const auto get_source = [&](Int link) { return select(is_negative(link), lane, link); };
  const Int previous_lane = find_highest_lane(members & make_lanes_below(lane));
  Value inclusive = loop(
      builder, {module_.u32(1), value, previous_lane.value},
      [&](Operands state) { return (as_int(builder, state[0]) < cluster_size).value; },
      [&](Operands state) {
        const Int link = as_int(builder, state[2]);
        const Int source = get_source(link);
        Value combined = builder.emit(combine, value->type, {shuffle(state[1], source), state[1]});
        Value total = select_whole(is_negative(link), state[1], combined);
        Value next_link = shuffle(link.value, source);
        return Values{(as_int(builder, state[0]) << 1).value, total, next_link};
      })[1];
  if (operation == GroupOperation::InclusiveScan) return inclusive;
  if (operation != GroupOperation::ExclusiveScan)
    return shuffle(inclusive, find_highest_lane(members));
  Value exclusive = shuffle(inclusive, get_source(previous_lane));
  return select_whole(is_negative(previous_lane), make_identity(module_, combine, value->type),
                      exclusive);
}

Value SubgroupEmitter::expand_reduction(Builder& builder, const Node& node) {
  if (node.type->is_bool()) {
    const Op bitwise = node.op == Op::GroupNonUniformLogicalAnd  ? Op::GroupNonUniformBitwiseAnd
                       : node.op == Op::GroupNonUniformLogicalOr ? Op::GroupNonUniformBitwiseOr
                                                                 : Op::GroupNonUniformBitwiseXor;
    Values operands(node.operands().subspan(1));
    operands[1] = convert_bool_to_word(builder, operands[1]);
    return convert_word_to_bool(builder, emit(builder, bitwise, operands[1]->type, operands));
  }
  const Reduction reduction(node);
  const Op combine = reduction.reducer().combine;
  const GroupOperation operation = reduction.operation();
  if (builder.plan().lowers(kSubgroupBasic)) {
    if (reduction.is_clustered() && node.operand(3)->has(kKnown) && !node.operand(3)->equals(1)) {
      reject(concat("its cluster size is ", node.operand(3)->constant_value(),
                    ", and a subgroup without VK_SUBGROUP_FEATURE_BASIC_BIT has 1 invocation"));
    }
    return operation == GroupOperation::ExclusiveScan ? make_identity(module_, combine, node.type)
                                                      : reduction.value();
  }
  const Int cluster_size = reduction.is_clustered() ? to_word(builder, node.operand(3), false)
                                                    : inputs_.load_size(builder);
  return call_effectful_helper(
      builder, {kScan, {std::to_underlying(combine), node.literal(1), node.type->index}}, node.type,
      {builder.cast(reduction.value(), node.type), cluster_size.value},
      [&](Builder& inner, Operands parameters) {
        return scan_by_shuffles(combine, operation, parameters[0], as_int(inner, parameters[1]));
      });
}

}  // namespace spvlower
