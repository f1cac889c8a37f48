#include "ir/float_environment.hpp"

#include "ir/type.hpp"

namespace spvlower {

std::optional<FloatControl> decode_float_control(const Node& execution_mode) {
  if (execution_mode.operand_count < 3) return {};
  const auto mode = static_cast<ExecutionMode>(execution_mode.literal(1));
  const Node* subject = execution_mode.operand(2);
  if (mode == ExecutionMode::FPFastMathDefault && execution_mode.operand_count == 4 &&
      is_type(subject->op)) {
    const auto* type = static_cast<const Type*>(subject);
    return FloatControl{mode, type->is_float() ? type->width : 0U};
  }
  const uint32_t width = execution_mode.literal(2);
  if (mode < ExecutionMode::DenormPreserve || mode > ExecutionMode::RoundingModeRTZ ||
      (width != 16 && width != 32 && width != 64)) {
    return {};
  }
  return FloatControl{mode, width};
}

FloatEnvironment make_float_environment(Operands execution_modes) {
  FloatEnvironment environment;
  // Once there is one FPFastMathDefault, a type without its own has no flags.
  FloatEnvironment defaults;
  for (FloatModes& modes : defaults.modes_by_width) modes.fast_math_flags = 0;
  for (Value instruction : execution_modes) {
    const std::optional<FloatControl> control = decode_float_control(*instruction);
    if (!control) continue;
    environment.has_fast_math_default |= control->mode == ExecutionMode::FPFastMathDefault;
    if (control->width == 0) continue;
    FloatModes& modes = environment.get_modes(control->width);
    switch (control->mode) {
      case ExecutionMode::DenormPreserve: modes.preserves_denormals = true; break;
      case ExecutionMode::DenormFlushToZero: modes.flushes_denormals = true; break;
      case ExecutionMode::RoundingModeRTE: modes.rounds_to_nearest = true; break;
      case ExecutionMode::RoundingModeRTZ: modes.rounds_toward_zero = true; break;
      case ExecutionMode::SignedZeroInfNanPreserve:
        modes.fast_math_flags &= ~kIgnoreSpecialValues;
        break;
      default: defaults.get_modes(control->width).fast_math_flags = instruction->literal(3);
    }
  }
  if (environment.has_fast_math_default) {
    for (const uint32_t width : {16U, 32U, 64U})
      environment.get_modes(width).fast_math_flags &= defaults.get_modes(width).fast_math_flags;
  }
  return environment;
}

}  // namespace spvlower
