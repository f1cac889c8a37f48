#include "emulate/subgroup/reduction.hpp"

#include <cmath>

#include "emulate/words.hpp"

namespace spvlower {
namespace {

constexpr auto kReducers = [] {
  using enum Op;
  return std::to_array<Reducer>({
      {IAdd, {GroupNonUniformIAdd, GroupIAddNonUniformAMD, GroupIAdd}},
      {IMul, {GroupNonUniformIMul}},
      {GlslUMin, {GroupNonUniformUMin, GroupUMinNonUniformAMD, GroupUMin}},
      {GlslUMax, {GroupNonUniformUMax, GroupUMaxNonUniformAMD, GroupUMax}},
      {GlslSMin, {GroupNonUniformSMin, GroupSMinNonUniformAMD, GroupSMin}},
      {GlslSMax, {GroupNonUniformSMax, GroupSMaxNonUniformAMD, GroupSMax}},
      {BitwiseAnd, {GroupNonUniformBitwiseAnd}},
      {BitwiseOr, {GroupNonUniformBitwiseOr}},
      {BitwiseXor, {GroupNonUniformBitwiseXor}},
      {FAdd, {GroupNonUniformFAdd, GroupFAddNonUniformAMD, GroupFAdd}},
      {FMul, {GroupNonUniformFMul}},
      {GlslNMin, {GroupNonUniformFMin, GroupFMinNonUniformAMD, GroupFMin}},
      {GlslNMax, {GroupNonUniformFMax, GroupFMaxNonUniformAMD, GroupFMax}},
  });
}();

bool is_integer_extremum(Op combine) {
  return combine == Op::GlslUMin || combine == Op::GlslUMax || combine == Op::GlslSMin ||
         combine == Op::GlslSMax;
}

Value truncate_word(Builder& builder, Value word, Type* type) {
  return builder.plan().lowers_type(type) ? wrap(builder, word, type)
                                          : builder.emit(Op::UConvert, type, {word});
}

Value reduce_narrow(Builder& builder, const Reduction& reduction) {
  Type* type = reduction.value()->type;
  const Op combine = reduction.reducer().combine;
  Value legalized = widen_narrow(builder, reduction.value());
  if (type->is_float())
    return builder.emit(Op::FConvert, type, {reduction.reduce(builder, combine, legalized)});
  if (!is_integer_extremum(combine))
    return truncate_word(builder, reduction.reduce(builder, combine, legalized), type);
  // In the high bits of a word, values compare correctly and the 32-bit identities apply.
  const uint32_t shift = 32U - type->width;
  Value result = reduction.reduce(builder, combine, (as_int(builder, legalized) << shift).value);
  return truncate_word(builder, (as_int(builder, result) >> shift).value, type);
}

// Adds digits that are narrow enough for their sums to fit a word: a subgroup has at most 2^7
// invocations, and a workgroup fewer than 2^16.
U64 reduce_sum(const Reduction& reduction, U64 value) {
  Builder& builder = value.builder();
  const bool is_subgroup = reduction.node().operand(0)->equals(std::to_underlying(Scope::Subgroup));
  const uint64_t digit_width = is_subgroup ? 24 : 16;
  Value digits = builder.map_components(
      builder.module().uint_type(32, is_subgroup ? 3 : 4), [&](uint32_t index) {
        return ((value >> digit_width * index).lo & low_mask(digit_width)).value;
      });
  Value sums = reduction.reduce(builder, Op::IAdd, digits);
  U64 total = value.make_constant(0);
  for (uint32_t index = 0; index < sums->type->component_count; ++index)
    total = total + (widen(as_int(builder, builder.extract(sums, index))) << digit_width * index);
  return total;
}

Value reduce_wide(Builder& builder, const Reduction& reduction, Value scalar) {
  const Op combine = reduction.reducer().combine;
  const U64 value = split(builder, scalar);
  if (combine == Op::IAdd) return join(reduce_sum(reduction, value), scalar->type);
  if (combine == Op::BitwiseAnd || combine == Op::BitwiseOr || combine == Op::BitwiseXor)
    return reduction.reduce(builder, combine, pack_pair(value));
  if (is_integer_extremum(combine) && reduction.get_base_operation() == GroupOperation::Reduce)
    return join(reduction.reduce_extremum(combine, value), scalar->type);
  return emulate_serial_reduction(reduction, value, scalar->type);
}

}  // namespace

Value make_identity(Module& module, Op combine, Type* type) {
  switch (combine) {
    case Op::IMul: return module.constant(type, 1);
    case Op::GlslUMin:
    case Op::BitwiseAnd: return module.constant(type, type->mask());
    case Op::GlslSMin: return module.constant(type, type->mask() >> 1);
    case Op::GlslSMax: return module.constant(type, (type->mask() >> 1) + 1);
    case Op::FMul: return module.float_constant(type, 1);
    case Op::GlslNMin: return module.float_constant(type, INFINITY);
    case Op::GlslNMax: return module.float_constant(type, -INFINITY);
    default: return module.constant(type, 0);
  }
}

Reduction::Reduction(const Node& node) : GroupInstruction(node, 2) {
  for (const Reducer& reducer : kReducers) {
    const auto found = std::ranges::find(reducer.opcodes, node.op);
    if (found == reducer.opcodes.end()) continue;
    reducer_ = &reducer;
    family_ = static_cast<size_t>(found - reducer.opcodes.begin());
  }
}

GroupOperation Reduction::get_base_operation() const {
  switch (operation()) {
    case GroupOperation::InclusiveScan:
    case GroupOperation::PartitionedInclusiveScanNV: return GroupOperation::InclusiveScan;
    case GroupOperation::ExclusiveScan:
    case GroupOperation::PartitionedExclusiveScanNV: return GroupOperation::ExclusiveScan;
    default: return GroupOperation::Reduce;
  }
}

Op Reduction::get_opcode(Op combine) const {
  return std::ranges::find(kReducers, combine, &Reducer::combine)->opcodes[family_];
}

Value Reduction::reduce(Builder& builder, Op combine, Value value) const {
  const Op op = get_opcode(combine);
  if (accepts_vectors()) return emit(builder, op, value);
  return builder.map_components(value->type, [&](uint32_t component) {
    return emit(builder, op, builder.get_component(value, component));
  });
}

U64 Reduction::reduce_extremum(Op combine, U64 value) const {
  Builder& builder = value.builder();
  const bool is_minimum = combine == Op::GlslUMin || combine == Op::GlslSMin;
  const Int high = as_int(builder, reduce(builder, combine, value.hi.value));
  const Int candidate = select(value.hi == high, value.lo, is_minimum ? ~0U : 0);
  Value low = reduce(builder, is_minimum ? Op::GlslUMin : Op::GlslUMax, candidate.value);
  return {as_int(builder, low), high};
}

Value emulate_reduction(Builder& builder, const Reduction& reduction) {
  Value value = reduction.value();
  if (value->type->width < 32) return reduce_narrow(builder, reduction);
  return builder.map_components(value->type, [&](uint32_t component) {
    return reduce_wide(builder, reduction, builder.get_component(value, component));
  });
}

}  // namespace spvlower
