#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ir/node.hpp"

namespace spvlower {

// Sets of FPFastMathMode flags.
inline constexpr uint32_t kIgnoreSpecialValues = 0x7;     // NotNaN, NotInf and NSZ.
inline constexpr uint32_t kAllowRearrangement = 0x70008;  // AllowRecip and AllowTransform's three.
inline constexpr uint32_t kAllFastMathFlags = kIgnoreSpecialValues | kAllowRearrangement;

// The float controls of one width. The defaults are Vulkan's.
struct FloatModes {
  bool rounds_to_nearest = false;    // RoundingModeRTE.
  bool rounds_toward_zero = false;   // RoundingModeRTZ.
  bool preserves_denormals = false;  // DenormPreserve.
  bool flushes_denormals = false;    // DenormFlushToZero.
  // For instructions without FPFastMathMode; from FPFastMathDefault or SignedZeroInfNanPreserve.
  uint32_t fast_math_flags = kAllFastMathFlags;

  // Whether results differ from the host's arithmetic, which constant folding uses.
  bool changes_results() const { return rounds_toward_zero || flushes_denormals; }

  auto operator<=>(const FloatModes&) const = default;
};

// The float controls of an entry point, which apply to every function that it calls.
struct FloatEnvironment {
  std::array<FloatModes, 3> modes_by_width;  // 16, 32 and 64 bits.
  bool has_fast_math_default = false;        // NoContraction is invalid then.

  FloatModes& get_modes(uint32_t width) { return modes_by_width[width / 32]; }
  const FloatModes& get_modes(uint32_t width) const { return modes_by_width[width / 32]; }

  auto operator<=>(const FloatEnvironment&) const = default;
};

struct FloatControl {
  ExecutionMode mode;
  uint32_t width;  // 16, 32 or 64; 0 for the FPFastMathDefault of a type that is not IEEE 754.
};

// What an OpExecutionMode or OpExecutionModeId declares, if it is a float control.
std::optional<FloatControl> decode_float_control(const Node& execution_mode);

// Given the modes of several entry points, the result has each mode that any of them has.
FloatEnvironment make_float_environment(Operands execution_modes);

}  // namespace spvlower
