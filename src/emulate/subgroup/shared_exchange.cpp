#include "emulate/subgroup/shared_exchange.hpp"

#include "emulate/subgroup/ballot_math.hpp"
#include "rewrite/helper_function.hpp"

namespace spvlower {
namespace {

constexpr HelperKind kSharedOr{"subgroup_or"};
constexpr HelperKind kSharedBallot{"subgroup_ballot"};
constexpr HelperKind kSharedShuffle{"subgroup_shuffle"};

Value make_scope(Module& module, Scope scope) { return module.u32(std::to_underlying(scope)); }

void emit_shared_barrier(Builder& builder, Scope scope) {
  Module& module = builder.module();
  constexpr uint32_t kSemantics = std::to_underlying(MemorySemantics::AcquireRelease) |
                                  std::to_underlying(MemorySemantics::WorkgroupMemory);
  builder.emit(Op::ControlBarrier, module.none(),
               {make_scope(module, scope), make_scope(module, scope), module.u32(kSemantics)});
}

// Every access is a relaxed atomic, which needs no availability operations in either memory model.
Int emit_shared_atomic(Builder& builder, Op op, Value pointer, Value value = nullptr) {
  Module& module = builder.module();
  Values operands{pointer, make_scope(module, Scope::Workgroup), module.u32(0)};
  if (value != nullptr) operands.push_back(value);
  return as_int(
      builder,
      builder.emit(op, op == Op::AtomicStore ? module.none() : module.uint_type(), operands));
}

Int load_private(Builder& builder, Value variable) {
  return as_int(builder, builder.emit(Op::Load, variable->type->element, {variable}));
}

void store_private(Value variable, Int value) {
  value.builder->emit(Op::Store, value.module().none(), {variable, value.value});
}

}  // namespace

SharedExchange::SharedExchange(Module& module, SubgroupInputs& inputs, Value invocation_count)
    : inputs_(inputs),
      words_(add_emulation_variable(
          module, StorageClass::Workgroup,
          module.type(Op::TypeArray, {module.uint_type(), invocation_count}), "subgroup_words")),
      allocated_count_(add_emulation_variable(module, StorageClass::Workgroup, module.uint_type(),
                                              "subgroup_allocated_count")),
      first_index_(add_emulation_variable(module, StorageClass::Private, module.uint_type(),
                                          "subgroup_first_index")),
      own_index_(add_emulation_variable(module, StorageClass::Private, module.uint_type(),
                                        "subgroup_own_index")),
      existing_lanes_(add_emulation_variable(module, StorageClass::Private, module.uint_type(32, 4),
                                             "subgroup_existing_lanes")) {}

Value SharedExchange::get_word_pointer(Int index) const {
  return index.builder->access(words_, {index.value}, index.module().uint_type());
}

// Any `lane`, even one without an invocation, maps into the subgroup's range.
Int SharedExchange::compute_word_index(Int lane) const {
  Builder& builder = *lane.builder;
  const Int existing = load_private(builder, existing_lanes_);
  const Int count = count_lanes(existing & make_lanes_below((lane & 127) + 1));
  const Int rank = max(count, 1) - 1;
  return load_private(builder, first_index_) + rank;
}

Int SharedExchange::reduce_or(Int word) const {
  const auto body = [&](Builder& builder, Operands parameters) {
    Value pointer = get_word_pointer(load_private(builder, first_index_));
    emit_shared_atomic(builder, Op::AtomicStore, pointer, builder.module().u32(0));
    emit_shared_barrier(builder, Scope::Subgroup);
    emit_shared_atomic(builder, Op::AtomicOr, pointer, parameters[0]);
    emit_shared_barrier(builder, Scope::Subgroup);
    const Int result = emit_shared_atomic(builder, Op::AtomicLoad, pointer);
    emit_shared_barrier(builder, Scope::Subgroup);
    return result.value;
  };
  return as_int(*word.builder,
                call_effectful_helper(*word.builder, kSharedOr, word.module().uint_type(),
                                      {word.value}, body));
}

Int SharedExchange::make_ballot(Bool predicate) const {
  Module& module = predicate.module();
  Type* ballot_type = module.uint_type(32, 4);
  const auto body = [&](Builder& builder, Operands parameters) {
    const Int lane = inputs_.load_lane(builder);
    const Int size = inputs_.load_size(builder);
    const Int bit =
        select(as_bool(builder, parameters[0]), lane.make_constant(1) << (lane & 31), 0);
    return loop(
        builder, {module.u32(0), module.constant(ballot_type, 0)},
        [&](Operands state) { return ((as_int(builder, state[0]) << 5) < size).value; },
        [&](Operands state) {
          const Int index = as_int(builder, state[0]);
          const Int word = reduce_or(select((lane >> 5) == index, bit, 0));
          Value ballot = builder.emit(Op::VectorInsertDynamic, ballot_type,
                                      {state[1], word.value, index.value});
          return Values{(index + 1).value, ballot};
        })[1];
  };
  return as_int(*predicate.builder, call_effectful_helper(*predicate.builder, kSharedBallot,
                                                          ballot_type, {predicate.value}, body));
}

Int SharedExchange::shuffle(Int word, Int source_lane) const {
  const auto body = [&](Builder& builder, Operands parameters) {
    emit_shared_atomic(builder, Op::AtomicStore,
                       get_word_pointer(load_private(builder, own_index_)), parameters[0]);
    emit_shared_barrier(builder, Scope::Subgroup);
    const Int result =
        emit_shared_atomic(builder, Op::AtomicLoad,
                           get_word_pointer(compute_word_index(as_int(builder, parameters[1]))));
    emit_shared_barrier(builder, Scope::Subgroup);
    return result.value;
  };
  return as_int(*word.builder,
                call_effectful_helper(*word.builder, kSharedShuffle, word.module().uint_type(),
                                      {word.value, source_lane.value}, body));
}

void SharedExchange::initialize(Builder& builder) const {
  Module& module = builder.module();
  // There are no more subgroups than invocations, so each can borrow the word at its id.
  store_private(first_index_,
                load_builtin_word(builder, ExecutionModel::GLCompute, BuiltIn::SubgroupId));
  const Int existing = make_ballot(as_bool(builder, module.constant(module.bool_type(), 1)));
  emit_shared_atomic(builder, Op::AtomicStore, allocated_count_, module.u32(0));
  emit_shared_barrier(builder, Scope::Workgroup);

  const Int lane = inputs_.load_lane(builder);
  const Bool is_leader = lane == find_lowest_lane(existing);
  const Int claimed_index = emit_shared_atomic(builder, Op::AtomicIAdd, allocated_count_,
                                               select(is_leader, count_lanes(existing), 0).value);
  const Int first_index = reduce_or(select(is_leader, claimed_index, 0));
  emit_shared_barrier(builder, Scope::Workgroup);

  store_private(first_index_, first_index);
  store_private(existing_lanes_, existing);
  store_private(own_index_, compute_word_index(lane));
}

}  // namespace spvlower
