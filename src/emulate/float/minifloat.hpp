#pragma once

#include "emulate/integer/u64.hpp"

// Conversions between floats and the bits of bfloat16 and the 8-bit floats, zero-extended to words.
namespace spvlower {

enum class MinifloatFormat : uint8_t { kBFloat16, kE5M2, kE4M3 };

struct MinifloatRounding {
  bool toward_zero = false;
  bool saturates = false;  // Overflow and infinity give the largest finite number.
};

Float widen_minifloat(Int bits, MinifloatFormat format);
Int narrow_to_minifloat(Float value, MinifloatFormat format, MinifloatRounding rounding);

// Rounds to odd at 24 bits, so that rounding the float again gives what one rounding would.
Float integer_to_odd_float(U64 value, bool is_signed);

}  // namespace spvlower
