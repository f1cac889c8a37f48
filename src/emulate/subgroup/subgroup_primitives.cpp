#include "emulate/subgroup/ballot_math.hpp"
#include "emulate/subgroup/subgroup_emitter.hpp"
#include "emulate/words.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "rewrite/helper_function.hpp"

namespace spvlower {
namespace {

constexpr HelperKind kBallotByVotes{"subgroup_ballot_by_votes"};
constexpr HelperKind kShuffleByBallots{"subgroup_shuffle_by_ballots"};

// `for (index = 0; index < count; ++index) result |= get_bits(index);`
Value accumulate_bits(Int count, Type* type, FunctionRef<Int(Int)> get_bits) {
  Builder& builder = *count.builder;
  Module& module = builder.module();
  return loop(
      builder, {module.u32(0), module.constant(type, 0)},
      [&](Operands state) { return (as_int(builder, state[0]) < count).value; },
      [&](Operands state) {
        const Int index = as_int(builder, state[0]);
        const Int bits = as_int(builder, state[1]) | get_bits(index);
        return Values{(index + 1).value, bits.value};
      })[1];
}

Int select_lane(Bool condition, Int lane) {
  Builder& builder = *lane.builder;
  const Bool conditions = as_bool(builder, builder.splat(condition.value, 4));
  return select(conditions, make_single_lane(lane), 0);
}

Value make_reduce_literal(Module& module) {
  return module.literal(std::to_underlying(GroupOperation::Reduce));
}

}  // namespace

void SubgroupEmitter::reject(std::string_view reason) const {
  cannot_lower(module_, *origin_, reason);
}

const SharedExchange* SubgroupEmitter::find_shared_exchange(const Builder& builder) {
  if (shared_exchange_) return &*shared_exchange_;
  if (entry_points_.empty() || !std::ranges::all_of(entry_points_, [](Value entry) {
        return get_execution_model(*entry) == ExecutionModel::GLCompute;
      }))
    return nullptr;
  const bool has_shared_blocks = std::ranges::any_of(module_.globals, [](Value global) {
    return is_variable(global->op) && global->type->storage() == StorageClass::Workgroup &&
           (!global->type->is_pointer() || is_block(strip_arrays(global->type->element)));
  });
  if (has_shared_blocks && !builder.plan().lowers(kSharedLayout)) {
    reject(
        "its emulation needs a shared variable, which SPIR-V forbids beside shared blocks; "
        "lower shared-layout too");
  }
  // The maximum of the known sizes, plus those that specialization constants give.
  uint64_t known_count = 0;
  Value count = nullptr;
  const auto add_count = [&](Value term) {
    count = count == nullptr || count == term ? term
                                              : add_spec_expression(module_, Op::IAdd, count, term);
  };
  for (Value entry : entry_points_) {
    Value entry_count = get_workgroup_invocation_count(module_, *entry);
    if (entry_count->has(kKnown)) {
      known_count = std::max(known_count, entry_count->constant_value());
    } else {
      add_count(entry_count);
    }
  }
  if (known_count != 0) add_count(module_.constant(module_.uint_type(), known_count));
  // The prologue of the exchange reads these.
  inputs_.get_variable(module_, BuiltIn::SubgroupSize);
  inputs_.get_variable(module_, BuiltIn::SubgroupLocalInvocationId);
  return &shared_exchange_.emplace(module_, inputs_, count);
}

Int SubgroupEmitter::emulate_ballot(Bool predicate) {
  Builder& builder = *predicate.builder;
  Type* type = module_.uint_type(32, 4);
  if (builder.plan().lowers(kSubgroupBasic))
    return select_lane(predicate, inputs_.load_lane(builder));
  Value reduce = make_reduce_literal(module_);
  if (is_native(builder, Op::GroupNonUniformBitwiseOr, type, {reduce})) {
    const Int own_bit = select_lane(predicate, inputs_.load_lane(builder));
    return as_int(builder,
                  emit(builder, Op::GroupNonUniformBitwiseOr, type, {reduce, own_bit.value}));
  }
  if (const SharedExchange* exchange = find_shared_exchange(builder))
    return exchange->make_ballot(predicate);
  if (!is_native(builder, Op::GroupNonUniformAny, predicate.type(), {predicate.value})) {
    reject(
        "outside compute shaders, its emulation needs VK_SUBGROUP_FEATURE_BALLOT_BIT, "
        "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT or VK_SUBGROUP_FEATURE_VOTE_BIT");
  }
  const auto body = [&](Builder& inner, Operands parameters) {
    const Int lane = inputs_.load_lane(inner);
    return accumulate_bits(inputs_.load_size(inner), type, [&](Int index) {
      return select_lane(vote_any(as_bool(inner, parameters[0]) & (lane == index)), index);
    });
  };
  return as_int(builder,
                call_effectful_helper(builder, kBallotByVotes, type, {predicate.value}, body));
}

Bool SubgroupEmitter::emulate_any(Bool predicate) {
  Builder& builder = *predicate.builder;
  if (builder.plan().lowers(kSubgroupBasic)) return predicate;
  if (!is_native(builder, Op::GroupNonUniformBallot, module_.uint_type(32, 4), {predicate.value})) {
    if (Value result = try_native(builder, Op::GroupNonUniformLogicalOr, predicate.type(),
                                  {make_reduce_literal(module_), predicate.value}))
      return as_bool(builder, result);
    if (const SharedExchange* exchange = find_shared_exchange(builder))
      return exchange->reduce_or(select(predicate, 1, 0)) != 0;
  }
  return has_any_lane(make_ballot(predicate));
}

Value SubgroupEmitter::broadcast(Value value, Int source_lane) {
  Builder& builder = *source_lane.builder;
  Value reduce = make_reduce_literal(module_);
  if (is_native(builder, Op::GroupNonUniformShuffle, value->type, {value, source_lane.value}) ||
      !is_native(builder, Op::GroupNonUniformBitwiseOr, module_.uint_type(), {reduce}))
    return shuffle(value, source_lane);
  const Bool is_source = inputs_.load_lane(builder) == source_lane;
  Values words = to_words(builder, value);
  for (Value& word : words) {
    word = emit(builder, Op::GroupNonUniformBitwiseOr, module_.uint_type(),
                {reduce, select(is_source, as_int(builder, word), 0).value});
  }
  return from_words(builder, words, value->type);
}

// One ballot for each bit of the word.
Int SubgroupEmitter::shuffle_by_ballots(Int word, Int source_lane) {
  const auto body = [&](Builder& builder, Operands parameters) {
    return accumulate_bits(make_word_constant(builder, 32), module_.uint_type(), [&](Int index) {
      const Int bit = index.make_constant(1) << index;
      const Int ballot = make_ballot((as_int(builder, parameters[0]) & bit) != 0);
      return select(has_lane(ballot, as_int(builder, parameters[1])), bit, 0);
    });
  };
  return as_int(*word.builder,
                call_effectful_helper(*word.builder, kShuffleByBallots, module_.uint_type(),
                                      {word.value, source_lane.value}, body));
}

Value SubgroupEmitter::emulate_shuffle(Value value, Int source_lane) {
  Builder& builder = *source_lane.builder;
  if (builder.plan().lowers(kSubgroupBasic)) return value;
  const SharedExchange* exchange = find_shared_exchange(builder);
  Values words = to_words(builder, value);
  for (Value& word : words) {
    word = exchange != nullptr ? exchange->shuffle(as_int(builder, word), source_lane).value
                               : shuffle_by_ballots(as_int(builder, word), source_lane).value;
  }
  return from_words(builder, words, value->type);
}

}  // namespace spvlower
