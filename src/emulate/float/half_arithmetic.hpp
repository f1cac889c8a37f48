#pragma once

#include "emulate/values.hpp"

// Operations on finite halves for which the float instruction and a second rounding are not enough.
// Each returns a float that round_to_half() takes to the correctly rounded result, however the
// device rounds floats.
namespace spvlower {

// The sum, rounded to odd. `a` is a half or the product of two, and `b` is a half.
Float add_to_odd_float(Float a, Float b);

// For rounding toward zero: the device's result may lie just below an exact one.
Float divide_for_truncation(Float a, Float b);
Float compute_root_for_truncation(Float a);

}  // namespace spvlower
