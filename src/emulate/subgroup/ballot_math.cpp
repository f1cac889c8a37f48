#include "emulate/subgroup/ballot_math.hpp"

namespace spvlower {
namespace {

// The first lane of each word.
Int make_word_offsets(Builder& builder) {
  Module& module = builder.module();
  return as_int(builder, module.constant_composite(
                             module.uint_type(32, 4),
                             {module.u32(0), module.u32(32), module.u32(64), module.u32(96)}));
}

Int combine_words(Op op, Int ballot) {
  Builder& builder = *ballot.builder;
  Int result = as_int(builder, builder.extract(ballot.value, 0));
  for (uint32_t index = 1; index < 4; ++index)
    result = apply(op, result, as_int(builder, builder.extract(ballot.value, index)));
  return result;
}

Int splat_lane(Int lane) { return as_int(*lane.builder, lane.builder->splat(lane.value, 4)); }

}  // namespace

Int make_lanes_below(Int lane) {
  const Int offsets = make_word_offsets(*lane.builder);
  const Int count = min(max(splat_lane(lane), offsets) - offsets, 32);
  // Two shifts, as a single one by 32 would be poison.
  const Int first_count = count >> 1;
  const Int shifted = count.make_constant(1) << first_count;
  return (shifted << (count - first_count)) - 1;
}

Int make_single_lane(Int lane) {
  const Bool is_in_word = splat_lane(lane & ~31U) == make_word_offsets(*lane.builder);
  return select(is_in_word, splat_lane(lane.make_constant(1) << (lane & 31)), 0);
}

Int count_lanes(Int ballot) { return combine_words(Op::IAdd, apply(Op::BitCount, ballot)); }

Bool has_lane(Int ballot, Int lane) {
  Builder& builder = *ballot.builder;
  const Int word = as_int(builder, builder.emit(Op::VectorExtractDynamic, ballot.type()->element,
                                                {ballot.value, ((lane >> 5) & 3).value}));
  return ((word >> (lane & 31)) & 1) != 0;
}

Bool has_any_lane(Int ballot) { return combine_words(Op::BitwiseOr, ballot) != 0; }

Int find_lowest_lane(Int ballot) {
  return combine_words(Op::GlslUMin,
                       apply(Op::GlslFindILsb, ballot) | make_word_offsets(*ballot.builder));
}

Int find_highest_lane(Int ballot) {
  return combine_words(Op::GlslSMax, find_highest_bit(ballot) | make_word_offsets(*ballot.builder));
}

}  // namespace spvlower
