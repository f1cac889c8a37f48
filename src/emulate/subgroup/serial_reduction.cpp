#include "emulate/subgroup/reduction.hpp"
#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "rewrite/helper_function.hpp"

// Every invocation runs the same number of iterations, so that all take part in each exchange.
namespace spvlower {
namespace {

constexpr HelperKind kSerialReduction{"serial_reduction"};

// The first value replaces the identity, which would turn a sum of -0 into +0.
U64 accumulate(const Reduction& reduction, Type* type, Int iteration, U64 total, U64 value) {
  Builder& builder = total.builder();
  Value combined =
      builder.emit(reduction.reducer().combine, type, {join(total, type), join(value, type)});
  const Bool is_first = iteration == 0;
  return select(is_first, value, split(builder, combined));
}

// Combines the active invocations of the group, or of each partition if `ballot` is not null.
Value reduce_in_invocation_order(const Reduction& reduction, Type* type, U64 value, Value ballot) {
  Builder& builder = value.builder();
  Module& module = builder.module();
  const auto emit_group_op = [&](Op combine, bool is_scan, Int word, Value partition) {
    using enum GroupOperation;
    const GroupOperation operation =
        partition != nullptr ? (is_scan ? PartitionedExclusiveScanNV : PartitionedReduceNV)
                             : (is_scan ? ExclusiveScan : Reduce);
    Values operands{reduction.node().operand(0), module.literal(std::to_underlying(operation)),
                    word.value};
    if (partition != nullptr) operands.push_back(partition);
    return as_int(builder, builder.emit(reduction.get_opcode(combine), word.type(), operands));
  };
  const auto sum = [&](Int word) { return emit_group_op(Op::IAdd, false, word, ballot); };
  const Int one = make_word_constant(builder, 1);
  const Int rank = emit_group_op(Op::IAdd, true, one, ballot);
  const Int active_count = sum(one);
  const Int iteration_count = ballot == nullptr ? active_count
                                                : emit_group_op(Op::GlslUMax, false, active_count,
                                                                module.constant(ballot->type, ~0U));
  const GroupOperation operation = reduction.get_base_operation();
  const Int operand_count = operation == GroupOperation::Reduce
                                ? active_count
                                : rank + uint64_t{operation == GroupOperation::InclusiveScan};
  return loop(
      builder,
      {module.u32(0),
       pack_pair(split(builder, make_identity(module, reduction.reducer().combine, type)))},
      [&](Operands state) { return (as_int(builder, state[0]) < iteration_count).value; },
      [&](Operands state) {
        const Int iteration = as_int(builder, state[0]);
        const U64 total = split(builder, state[1]);
        // A sum with a single nonzero term is a broadcast.
        const U64 term = select(rank == iteration, value, value.make_constant(0));
        const U64 broadcast{sum(term.lo), sum(term.hi)};
        const U64 next = accumulate(reduction, type, iteration, total, broadcast);
        return Values{(iteration + 1).value,
                      pack_pair(select(iteration < operand_count, next, total))};
      })[1];
}

// Scans need a capability that clustered reductions do not, so invocations cannot be ranked. Values
// are combined in ascending order of their bits instead, each as often as it occurs.
Value reduce_cluster_in_value_order(const Reduction& reduction, Type* type, U64 value) {
  Builder& builder = value.builder();
  Module& module = builder.module();
  const auto count_invocations = [&](Bool condition) {
    return as_int(builder, reduction.reduce(builder, Op::IAdd, select(condition, 1, 0).value));
  };
  const Int cluster_size = to_word(builder, reduction.node().operand(3), false);
  Value true_value = module.constant(module.bool_type(), 1);
  const Int active_count = count_invocations(as_bool(builder, true_value));
  return loop(
      builder, {module.u32(0), pack_pair(value), true_value},
      [&](Operands state) { return (as_int(builder, state[0]) < cluster_size).value; },
      [&](Operands state) {
        const Int iteration = as_int(builder, state[0]);
        const U64 total = split(builder, state[1]);
        const U64 candidate =
            select(as_bool(builder, state[2]), value, value.make_constant(~uint64_t{0}));
        const U64 minimum = reduction.reduce_extremum(Op::GlslUMin, candidate);
        const Bool is_greater = minimum < value;
        const Bool minimum_repeats = iteration + 1 < count_invocations(!is_greater);
        const U64 next = accumulate(reduction, type, iteration, total, minimum);
        Value new_total = pack_pair(select(iteration < active_count, next, total));
        const Bool is_pending = is_greater | (minimum_repeats & (value == minimum));
        return Values{(iteration + 1).value, new_total, is_pending.value};
      })[1];
}

}  // namespace

Value emulate_serial_reduction(const Reduction& reduction, U64 value, Type* type) {
  Builder& builder = value.builder();
  const Node& node = reduction.node();
  Value scope = node.operand(0);
  Value cluster_size = reduction.is_clustered() ? node.operand(3) : scope;
  if (scope->block != nullptr || cluster_size->block != nullptr) {
    cannot_lower(builder.module(), node,
                 "its scope or cluster size is computed from a specialization constant of a "
                 "lowered type; expected a 32-bit constant");
  }
  Values arguments{pack_pair(value)};
  if (reduction.is_partitioned()) arguments.push_back(node.operand(3));
  const HelperKey key{
      kSerialReduction,
      {std::to_underlying(node.op), node.literal(1), scope->index, cluster_size->index}};
  return call_effectful_helper(
      builder, key, arguments[0]->type, arguments, [&](Builder& inner, Operands parameters) {
        const U64 operand = split(inner, parameters[0]);
        if (reduction.is_clustered())
          return reduce_cluster_in_value_order(reduction, type, operand);
        return reduce_in_invocation_order(reduction, type, operand,
                                          parameters.size() > 1 ? parameters[1] : nullptr);
      });
}

}  // namespace spvlower
