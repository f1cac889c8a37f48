#include "emulate/matrix/multiply_add.hpp"

#include <tuple>

#include "rewrite/structured.hpp"

namespace spvlower {
namespace {

constexpr uint32_t kSignedA = 1, kSignedB = 2, kSignedC = 4, kSignedResult = 8, kSaturating = 16;

// Sums of up to this many terms are unrolled, which makes the offsets of their factors invariant.
constexpr uint32_t kMaxUnrolledTermCount = 16;

Value convert_element(Builder& builder, Value element, Type* type, bool is_signed) {
  if (element->type == type) return element;
  if (!type->is_int()) return emit_on_any_type(builder, Op::FConvert, type, {element});
  if (element->type->width == type->width) return builder.cast(element, type);
  return builder.emit(is_signed ? Op::SConvert : Op::UConvert, type, {element});
}

// Products are summed in at least 32 bits, and rounded or truncated once.
Type* select_sum_type(Module& module, std::initializer_list<const Fragment*> fragments) {
  uint32_t width = 32;
  bool is_integer = false;
  for (const Fragment* fragment : fragments) {
    const Type* type = get_matrix_component_type(fragment->matrix_type);
    width = std::max<uint32_t>(width, type->width);
    is_integer = type->is_int();
  }
  return is_integer ? module.uint_type(width) : module.float_type(width);
}

// With power-of-two dimensions, the elements that one step reads for all lanes are in the slot that
// it reads for lane 0, so one shuffle fetches each factor.
void emit_product_loops(const Team& team, const MultiplyAdd& operation, const Fragment& result,
                        bool has_power_of_two_size) {
  Builder& builder = *team.size.builder;
  Type* sum_type =
      select_sum_type(builder.module(), {&operation.a, &operation.b, &operation.c, &result});
  Type* result_type = get_matrix_component_type(result.matrix_type);
  const auto has_operand = [&](uint32_t bit) { return (operation.operand_mask & bit) != 0; };
  const Int row_count = team.get_row_count(result.matrix_type);
  const Int column_count = team.get_column_count(result.matrix_type);
  const Int term_count = team.get_row_count(operation.b.matrix_type);
  const Int lane_mask = team.size - 1;
  const auto split_index = [&](Int index) {
    if (has_power_of_two_size)
      return std::pair(index >> find_highest_bit(column_count), index & (column_count - 1));
    return std::pair(apply(Op::UDiv, index, column_count), apply(Op::UMod, index, column_count));
  };
  const auto fetch_factor = [&](const Fragment& fragment, uint32_t signed_bit, Int base, Int offset,
                                Int first_offset) {
    const auto widen_element = [&](Value element) {
      return convert_element(builder, element, sum_type, has_operand(signed_bit));
    };
    if (!has_power_of_two_size)
      return fetch_from_any_slot(team, fragment, base + offset, widen_element);
    // `base` and `offset` have no bit in common.
    return fetch_from_slot(team, fragment,
                           (base >> team.log2_size) + (first_offset >> team.log2_size),
                           (base & lane_mask) | (offset & lane_mask), widen_element);
  };
  const bool is_unrolled = has_power_of_two_size && term_count.is_constant() &&
                           term_count.get_possible_ones() <= kMaxUnrolledTermCount;
  // Emitted here so that the loop over the slots reuses them.
  for (uint32_t term = 0; is_unrolled && term < term_count.get_possible_ones(); ++term) {
    for (const Int base : {row_count * term, column_count * term})
      std::ignore = std::pair(base >> team.log2_size, base & lane_mask);
  }

  // Every lane takes part in every shuffle, even for a slot that it does not use.
  for_each_index(builder, team.get_slot_count(result.matrix_type).value, [&](Value slot_value) {
    const Int slot = as_int(builder, slot_value);
    const auto [row, column] = split_index(team.get_element_index(slot));
    const auto [first_row, first_column] = split_index(slot << team.log2_size);
    Value addend =
        convert_element(builder, operation.c.read_slot(slot), sum_type, has_operand(kSignedC));
    const bool saturates = has_operand(kSaturating) && sum_type->is_int();
    const auto add_term = [&](Value partial_sum, Int term) {
      Value a = fetch_factor(operation.a, kSignedA, row_count * term, row, first_row);
      Value b = fetch_factor(operation.b, kSignedB, column_count * term, column, first_column);
      Value product = builder.emit(sum_type->is_int() ? Op::IMul : Op::FMul, sum_type, {a, b});
      return builder.emit(sum_type->is_int() ? Op::IAdd : Op::FAdd, sum_type,
                          {partial_sum, product});
    };
    Value sum = saturates ? builder.module().constant(sum_type, 0) : addend;
    if (is_unrolled) {
      for (uint32_t term = 0; term < term_count.get_possible_ones(); ++term)
        sum = add_term(sum, make_word_constant(builder, term));
    } else {
      sum = loop(
          builder, {builder.module().u32(0), sum},
          [&](Operands state) { return (as_int(builder, state[0]) < term_count).value; },
          [&](Operands state) {
            const Int term = as_int(builder, state[0]);
            return Values{(term + 1).value, add_term(state[1], term)};
          })[1];
    }
    sum = convert_element(builder, sum, result_type, false);
    if (saturates) {
      const Int narrowed = as_int(builder, convert_element(builder, addend, result_type, false));
      sum = builder.cast(
          add_saturating(as_int(builder, sum), narrowed, has_operand(kSignedResult)).value,
          result_type);
    }
    result.write_slot(slot, sum);
  });
}

}  // namespace

void emit_multiply_add(const Team& team, const MultiplyAdd& operation, const Fragment& result) {
  const Int element_count =
      team.get_row_count(result.matrix_type) * team.get_column_count(result.matrix_type);
  const Bool has_power_of_two_size = (element_count & (element_count - 1)) == 0;
  // The condition is a constant, or a specialization constant that the driver folds.
  Builder& builder = *team.size.builder;
  if_(builder, has_power_of_two_size.value,
      [&] { emit_product_loops(team, operation, result, true); });
  if_(builder, (!has_power_of_two_size).value,
      [&] { emit_product_loops(team, operation, result, false); });
}

}  // namespace spvlower
