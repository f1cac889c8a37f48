#pragma once

#include "emulate/values.hpp"

// The bits of a 32-bit float. Unless the shader declares otherwise, a float instruction gives
// poison for an infinity or a NaN and may ignore the sign of zero; integer instructions do neither.
namespace spvlower::f32 {

inline constexpr uint32_t kFractionBits = 23;
inline constexpr uint32_t kLeadingOne = 1 << kFractionBits;
inline constexpr uint32_t kSign = 0x80000000;
inline constexpr uint32_t kInfinity = 0x7f800000;
inline constexpr uint32_t kQuietNan = 0x7fc00000;
inline constexpr uint32_t kMaxHalf = 0x477fe000;  // 65504.

inline Int get_magnitude(Float a) { return get_bits(a) & ~kSign; }
inline Int get_sign(Float a) { return get_bits(a) & kSign; }
inline Float copy_sign(Int magnitude, Float a) { return float_from_bits(magnitude | get_sign(a)); }

}  // namespace spvlower::f32
