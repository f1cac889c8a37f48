#pragma once

#include "rewrite/builder.hpp"

// The lowerings of each family of operations, under the name of their file. Each emits the
// replacement and returns it, or returns null for an operation that it does not handle.
namespace spvlower {

// int64.cpp and float64.cpp: component-wise operations on scalars.
Value lower_int64(Builder& builder, const Node& node);
Value lower_float64(Builder& builder, const Node& node);
// Null unless the mode is Fp64Mode::kPair and the operation has a form on pairs.
Value lower_float64_to_pairs(Builder& builder, const Node& node);

// float64.cpp: the two results of Frexp (the exponent as a word) and Modf, for a scalar double.
Values frexp_of_double(Builder& builder, Value value);
Values modf_of_double(Builder& builder, Value value);

// narrow_int.cpp and float16.cpp: scalars and vectors alike.
Value lower_narrow_int(Builder& builder, const Node& node);
Value lower_float16(Builder& builder, const Node& node);
Value lower_directed_rounding(Builder& builder, const Node& node);

// float_formulas.cpp: float operations in terms of simpler ones on the same type.
Value expand_float_formula(Builder& builder, const Node& node);

// linear_algebra.cpp: vector and matrix operations in terms of component-wise ones.
Value expand_linear_algebra(Builder& builder, const Node& node);

// vectors.cpp. A vector of 64-bit values becomes an array, which is indexed only by constants.
Value lower_wide_vector(Builder& builder, const Node& node);
Value scalarize(Builder& builder, const Node& node);

// exponents.cpp
Value lower_ldexp_exponent(Builder& builder, const Node& node);
Value lower_frexp_or_modf(Builder& builder, const Node& node);

// int_dot.cpp
Value expand_int_dot(Builder& builder, const Node& node);

// packing.cpp
Value lower_address_conversion(Builder& builder, const Node& node);
Value lower_bitcast(Builder& builder, const Node& node);
Value expand_packing_bitcast(Builder& builder, const Node& node);
Value expand_packing(Builder& builder, const Node& node);

// opaque_conversions.cpp: to and from bfloat16 and 8-bit floats.
Value lower_opaque_conversion(Builder& builder, const Node& node);

// carry.cpp: from the `pair` of an ExtendedOp to its `low` and `high`, and from `high` back.
Value split_extended_op(Builder& builder, const Node& node);
Value expand_high_result(Builder& builder, const Node& node);

// widening.cpp: the same instruction at 32 bits, between conversions.
Value lower_by_widening(Builder& builder, const Node& node);
Value lower_image_access(Builder& builder, const Node& node);
Value lower_derivative(Builder& builder, const Node& node);
Value lower_interpolation(Builder& builder, const Node& node);

// subgroup.cpp
Value lower_group_move(Builder& builder, const Node& node);
Value lower_all_equal(Builder& builder, const Node& node);
Value lower_partition(Builder& builder, const Node& node);
Value lower_reduction(Builder& builder, const Node& node);
Value lower_write_invocation(Builder& builder, const Node& node);
Value lower_mbcnt(Builder& builder, const Node& node);

// vendor_arithmetic.cpp
Value expand_integer_function(Builder& builder, const Node& node);
Value expand_trinary_min_max(Builder& builder, const Node& node);
Value expand_mixed_dot(Builder& builder, const Node& node);

// debug_printf.cpp
Value lower_debug_printf(Builder& builder, const Node& node);

}  // namespace spvlower
