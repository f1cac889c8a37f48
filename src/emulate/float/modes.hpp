#pragma once

#include "rewrite/builder.hpp"

// How the float controls of the function being built affect emulation.
namespace spvlower {

inline const FloatModes& get_float_modes(const Builder& builder, uint32_t width) {
  return builder.float_environment().get_modes(width);
}

// The approximate modes implement neither RoundingModeRTZ nor DenormFlushToZero, so these two
// select the exact mode where either is set.
inline Fp64Mode get_fp64_mode(const Builder& builder) {
  return get_float_modes(builder, 64).changes_results() ? Fp64Mode::kExact : builder.plan().fp64;
}
inline Fp16Mode get_fp16_mode(const Builder& builder) {
  return get_float_modes(builder, 16).changes_results() ? Fp16Mode::kExact : builder.plan().fp16;
}

// Whether `instruction`, which operates on floats of `width` bits, must respect any of infinities,
// NaNs and the sign of zero.
inline bool preserves_special_values(const Builder& builder, const Node& instruction,
                                     uint32_t width) {
  const Annotation* mode = instruction.find_decoration(Decoration::FPFastMathMode);
  const uint64_t flags = mode != nullptr ? mode->operands[0]->constant_value()
                                         : get_float_modes(builder, width).fast_math_flags;
  return (flags & kIgnoreSpecialValues) != kIgnoreSpecialValues;
}

// While it lives, new float instructions of the width of `instruction` inherit its FPFastMathMode.
class FastMathScope {
 public:
  FastMathScope(Builder& builder, const Node& instruction)
      : builder_(builder),
        outer_mode_(builder.fast_math_mode),
        outer_width_(builder.fast_math_width) {
    const Annotation* mode = instruction.find_decoration(Decoration::FPFastMathMode);
    if (mode == nullptr) return;
    const Type* type = instruction.operand(0)->type;
    builder.fast_math_mode = builder.module().make_annotation(*mode, nullptr);
    builder.fast_math_width = (type->is_matrix() ? type->element : type)->width;
  }
  ~FastMathScope() {
    builder_.fast_math_mode = outer_mode_;
    builder_.fast_math_width = outer_width_;
  }
  FastMathScope(const FastMathScope&) = delete;
  FastMathScope& operator=(const FastMathScope&) = delete;

 private:
  Builder& builder_;
  Annotation* outer_mode_;
  uint8_t outer_width_;
};

}  // namespace spvlower
