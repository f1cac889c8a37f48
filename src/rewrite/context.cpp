#include "rewrite/context.hpp"

namespace spvlower {

Context::Context(Module& compiled, const LoweringPlan& lowering_plan)
    : module(compiled),
      plan(lowering_plan),
      float_environments{make_float_environment(module.execution_modes)},
      has_float_controls(float_environments[0] != FloatEnvironment()) {}

}  // namespace spvlower
