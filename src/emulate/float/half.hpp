#pragma once

#include "emulate/values.hpp"

// Conversions between halves, their bits, and the floats that represent them. No float instruction
// here rounds or depends on a subnormal, an infinity or a NaN, so the results are the same on every
// device and under any float controls for 32 bits.
namespace spvlower {

// The bodies of Op::HalfToFloat, Op::FloatToHalf and Op::RoundToHalf.
Float expand_half_to_float(Int bits);
Int expand_float_to_half(Float value);
Float expand_round_to_half(Float value);

// These two ignore float controls, and each is the exact inverse of the other for every half,
// except for the payload of a NaN if Context::unpacks_halves_natively is set.
Float half_to_float(Int bits);
Int float_to_half(Float value);

// Rounds to a float that a half can represent, under the function's float controls for 16 bits.
Float round_to_half(Float value);
// The same, but `toward_zero` overrides the rounding mode.
Float round_to_half(Float value, bool toward_zero);
// Applies DenormFlushToZero for 16 bits, if it is set.
Float flush_half(Float value);

// A float that rounds to the same half, bfloat16 or 8-bit float as the double `value` does, in any
// rounding mode.
Float double_to_odd_float(Float value);

}  // namespace spvlower
