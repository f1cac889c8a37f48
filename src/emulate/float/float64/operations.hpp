#pragma once

#include <optional>

#include "emulate/integer/u64.hpp"

// IEEE 754 arithmetic on the bits of doubles, in the rounding mode of the current function.
// Each of the larger operations has a branch-free fast path for normal numbers of either sign, and
// slow paths for the rest. Floats serve only as estimates, so no result depends on how the device
// rounds or flushes them.
namespace spvlower::f64 {

// add.cpp
U64 negate(U64 a);
U64 absolute(U64 a);
U64 add(U64 a, U64 b);
U64 subtract(U64 a, U64 b);
struct SumAndDifference {
  U64 sum;
  U64 difference;
};
SumAndDifference add_and_subtract(U64 a, U64 b);

// multiply.cpp
U64 multiply(U64 a, U64 b);
U64 multiply_add(U64 a, U64 b, U64 c);

// divide.cpp. The remainder has the sign of `a`, and the modulo that of `b`.
U64 divide(U64 a, U64 b);
U64 compute_frem(U64 a, U64 b);
U64 compute_fmod(U64 a, U64 b);

// square_root.cpp
U64 compute_square_root(U64 a);

// exponent.cpp
struct Frexp {
  U64 fraction;
  Int exponent;
};
Frexp frexp(U64 a);
// Applies DenormFlushToZero, if it is set. No other function here does.
U64 flush_denormal(U64 a);
U64 ldexp(U64 a, Int exponent);
// a * b or a / b, if `b` is a constant power of two or its negation.
std::optional<U64> scale_by_constant(U64 a, U64 b, bool divides);

// compare.cpp. The three relations are false for NaN.
Bool is_nan(U64 a);
Bool is_infinite(U64 a);
Bool are_unordered(U64 a, U64 b);
Bool equal(U64 a, U64 b);
Bool less(U64 a, U64 b);
Bool less_or_equal(U64 a, U64 b);
U64 get_sign_value(U64 a);
// Given one NaN, these return either operand unless `avoids_nan` is set.
U64 minimum(U64 a, U64 b, bool avoids_nan);
U64 maximum(U64 a, U64 b, bool avoids_nan);

// integral.cpp
U64 trunc(U64 a);
U64 floor(U64 a);
U64 ceil(U64 a);
U64 round_even(U64 a);
U64 fract(U64 a);
// What truncation drops, with the sign of `a`.
U64 get_signed_fraction(U64 a);

// convert.cpp. Converting a number that the integer cannot hold gives an unspecified value.
U64 from_word(Int a, bool is_signed);
U64 from_integer(U64 a, bool is_signed);
U64 from_single(Float a);
Int truncate_to_word(U64 a, bool is_signed);
U64 truncate_to_integer(U64 a, bool is_signed);
Float to_single(U64 a);
// The float that `a` was made from or, for a constant, is equal to.
std::optional<Float> find_source_single(U64 a);

}  // namespace spvlower::f64
