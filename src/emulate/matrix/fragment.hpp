#pragma once

#include "emulate/values.hpp"

// The distribution of a cooperative matrix over the lanes of a subgroup.
//
// Elements are numbered in row-major order, except in an A matrix, where it is column-major.
// Element `e` is in slot `e / team size` of lane `e % team size`.
namespace spvlower {

inline bool is_cooperative_matrix(const Type* type) {
  return type->op == Op::TypeCooperativeMatrixKHR;
}
inline Type* get_matrix_component_type(const Type* matrix) { return matrix->operand_type(0); }
inline bool is_a_matrix(const Type* matrix) { return matrix->operand(4)->equals(0); }

// The lanes of a subgroup that own elements. Their number is a power of two.
struct Team {
  Int get_row_count(const Type* matrix) const;
  Int get_column_count(const Type* matrix) const;
  // The largest number of slots that any lane uses, which is uniform.
  Int get_slot_count(const Type* matrix) const;
  // The number of slots that this lane uses.
  Int get_length(const Type* matrix) const;
  Int get_element_index(Int slot) const { return (slot << log2_size) + lane; }

  Int size;
  Int log2_size;
  Int lane;  // Greater than any element index if the lane is not in the team.
};

// `invocation_multiple` divides the number of invocations in the workgroup.
Team make_team(Int subgroup_size, Int subgroup_lane, Int invocation_multiple);

// The elements that one lane owns.
struct Fragment {
  Value read_slot(Int slot) const;
  void write_slot(Int slot, Value element) const;

  Type* matrix_type = nullptr;
  Value pointer = nullptr;  // To an array with one element for each slot.
  Value splat = nullptr;    // If not null, the value of every element, and there is no array.
};

// Emits a loop over the slots that this lane uses.
void for_each_slot(const Team& team, const Type* matrix, FunctionRef<void(Int)> emit_body);

// Converts an element to a 32-bit or 64-bit type before it is exchanged between lanes.
using WidenElement = FunctionRef<Value(Value)>;

// Reads the uniform `slot` of `source_lane`.
Value fetch_from_slot(const Team& team, const Fragment& fragment, Int slot, Int source_lane,
                      WidenElement widen_element);

// Reads element `element_index` from any lane and slot, with one exchange for each slot.
Value fetch_from_any_slot(const Team& team, const Fragment& fragment, Int element_index,
                          WidenElement widen_element);

// Builder::emit, for operations whose types may be opaque, as bfloat16 is.
Value emit_on_any_type(Builder& builder, Op op, Type* type, Operands operands);

}  // namespace spvlower
