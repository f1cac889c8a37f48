#pragma once

#include "emulate/integer/u64.hpp"

// Between 64-bit integers and the floats and doubles that the device has.
namespace spvlower {

// Rounds once, in the mode of the device's float arithmetic. `width` is 32 or 64.
Float to_float(U64 a, bool is_signed, uint32_t width);

// Truncates a float or a double.
U64 to_u64(Float a, bool is_signed);

}  // namespace spvlower
