#include <set>

#include "passes/passes.hpp"

namespace spvlower {
namespace {

// Halves stay in a stage interface that is not lowered, and OpFConvert reads and writes them.
bool has_native_halves(const Module& module) {
  return std::ranges::any_of(module.globals, [](Value global) {
    return global->op == Op::Variable && (global->type->reachable_type_flags & kHasFloat16) != 0;
  });
}

void remove_lowered_modes(Module& module, const LoweringPlan& plan) {
  const bool converts_halves = plan.lowers(kFloat16) && has_native_halves(module);
  const auto is_obsolete = [&](FloatControl control) {
    if (control.width != 16) return control.width == 64 && plan.lowers(kFloat64);
    // The remaining conversions are exact, so they need only the modes that preserve values.
    const bool preserves_values = control.mode == ExecutionMode::DenormPreserve ||
                                  control.mode == ExecutionMode::SignedZeroInfNanPreserve ||
                                  control.mode == ExecutionMode::FPFastMathDefault;
    return plan.lowers(kFloat16) && !(converts_halves && preserves_values);
  };
  std::set<const Node*> entry_points_with_default;
  std::vector<Value> removed_defaults;
  std::erase_if(module.execution_modes, [&](Value instruction) {
    const std::optional<FloatControl> control = decode_float_control(*instruction);
    if (!control) return false;
    const bool is_removed = is_obsolete(*control);
    if (control->mode != ExecutionMode::FPFastMathDefault) return is_removed;
    if (is_removed) {
      removed_defaults.push_back(instruction);
    } else {
      entry_points_with_default.insert(instruction->operand(0));
    }
    return is_removed;
  });
  // Any FPFastMathDefault leaves the other types without flags. With none they would get Vulkan's.
  for (Value instruction : removed_defaults) {
    if (!entry_points_with_default.insert(instruction->operand(0)).second) continue;
    instruction->operand(2) = module.float_type();
    instruction->operand(3) = module.u32(0);
    module.execution_modes.push_back(instruction);
  }
}

// NoContraction is invalid under FPFastMathDefault and beside FPFastMathMode. Its replacement keeps
// the NotNaN, NotInf and NSZ flags in force, since omitting one is a device property of its own.
void replace_no_contraction(Module& module, const FloatEnvironment& environment, Node& node) {
  node.flags &= static_cast<uint8_t>(~kPrecise);
  const Type* type = node.type->is_matrix() ? node.type->element : node.type;
  if (!type->is_float() || node.find_decoration(Decoration::FPFastMathMode) != nullptr) return;
  const uint32_t flags = environment.get_modes(type->width).fast_math_flags;
  if ((flags & kAllowRearrangement) != 0)
    module.decorate(node, Decoration::FPFastMathMode, {flags & kIgnoreSpecialValues});
}

}  // namespace

bool legalize_float_controls(Context& context) {
  Module& module = context.module;
  const LoweringPlan& plan = context.plan;
  if (context.has_float_controls && plan.lowers(kFloat16 | kFloat64))
    remove_lowered_modes(module, plan);
  if (plan.lowered == 0 || !module.has(Capability::FloatControls2)) return false;
  for (const Function* function : module.functions) {
    const FloatEnvironment& environment = context.float_environments[function->float_environment];
    function->for_each_instruction([&](Value node) {
      if (node->has(kPrecise)) replace_no_contraction(module, environment, *node);
    });
  }
  return true;
}

}  // namespace spvlower
