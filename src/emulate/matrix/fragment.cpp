#include "emulate/matrix/fragment.hpp"

#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kLaneOutsideTeam = 1U << 30;

Int get_dimension(const Team& team, const Type* matrix, size_t operand_index) {
  Builder& builder = *team.size.builder;
  return as_int(builder, builder.cast(resolve_replacement(matrix->operand(operand_index)),
                                      builder.module().uint_type()));
}

Value shuffle_element(Builder& builder, Value value, Int source_lane) {
  Module& module = builder.module();
  module.require(Capability::GroupNonUniformShuffle);
  // Words need neither shaderSubgroupExtendedTypes nor the emulation of a 64-bit type.
  Type* type = value->type->width == 64 ? module.uint_type(32, 2) : value->type;
  Value scope = module.u32(std::to_underlying(Scope::Subgroup));
  return builder.cast(builder.emit(Op::GroupNonUniformShuffle, type,
                                   {scope, builder.cast(value, type), source_lane.value}),
                      value->type);
}

}  // namespace

Team make_team(Int subgroup_size, Int subgroup_lane, Int invocation_multiple) {
  // The last subgroup may be partial, but has at least this many lanes.
  const Int multiples = subgroup_size | invocation_multiple;
  const Int size = subgroup_size.value->equals(1) ? subgroup_size : multiples & -multiples;
  return {size, find_highest_bit(size),
          select(subgroup_lane < size, subgroup_lane, kLaneOutsideTeam)};
}

Int Team::get_row_count(const Type* matrix) const { return get_dimension(*this, matrix, 2); }

Int Team::get_column_count(const Type* matrix) const { return get_dimension(*this, matrix, 3); }

Int Team::get_slot_count(const Type* matrix) const {
  return (get_row_count(matrix) * get_column_count(matrix) + (size - 1)) >> log2_size;
}

Int Team::get_length(const Type* matrix) const {
  const Int element_count = get_row_count(matrix) * get_column_count(matrix);
  return (element_count - min(lane, element_count) + (size - 1)) >> log2_size;
}

Value emit_on_any_type(Builder& builder, Op op, Type* type, Operands operands) {
  Value node = builder.module().make(op, type, operands);
  if (!touches_opaque_type(*node)) return builder.emit(op, type, operands);
  node->flags |= kNoSimplify;
  return builder.emit_like(*node, type, operands);
}

Value Fragment::read_slot(Int slot) const {
  if (splat != nullptr) return splat;
  Type* type = get_matrix_component_type(matrix_type);
  return emit_on_any_type(*slot.builder, Op::Load, type,
                          {slot.builder->access(pointer, {slot.value}, type)});
}

void Fragment::write_slot(Int slot, Value element) const {
  emit_on_any_type(*slot.builder, Op::Store, slot.module().none(),
                   {slot.builder->access(pointer, {slot.value}, element->type), element});
}

void for_each_slot(const Team& team, const Type* matrix, FunctionRef<void(Int)> emit_body) {
  Builder& builder = *team.size.builder;
  for_each_index(builder, team.get_length(matrix).value,
                 [&](Value slot) { emit_body(as_int(builder, slot)); });
}

Value fetch_from_slot(const Team& team, const Fragment& fragment, Int slot, Int source_lane,
                      WidenElement widen_element) {
  Value element = widen_element(fragment.read_slot(slot));
  if (fragment.splat != nullptr || team.size.value->equals(1)) return element;
  return shuffle_element(*slot.builder, element, source_lane);
}

Value fetch_from_any_slot(const Team& team, const Fragment& fragment, Int element_index,
                          WidenElement widen_element) {
  Builder& builder = *element_index.builder;
  const Int slot_count = team.get_slot_count(fragment.matrix_type);
  const Int owner_slot = element_index >> team.log2_size;
  const auto fetch_element = [&](Int slot) {
    return fetch_from_slot(team, fragment, slot, element_index & (team.size - 1), widen_element);
  };
  if (fragment.splat != nullptr || team.size.value->equals(1))
    return fetch_element(min(owner_slot, slot_count - 1));
  return loop(
      builder, {builder.module().u32(1), fetch_element(make_word_constant(builder, 0))},
      [&](Operands state) { return (as_int(builder, state[0]) < slot_count).value; },
      [&](Operands state) {
        const Int slot = as_int(builder, state[0]);
        Value element = fetch_element(slot);
        return Values{(slot + 1).value,
                      builder.emit(Op::Select, element->type,
                                   {(slot == owner_slot).value, element, state[1]})};
      })[1];
}

}  // namespace spvlower
