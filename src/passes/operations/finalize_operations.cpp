#include "passes/operations/lower.hpp"
#include "passes/passes.hpp"
#include "rewrite/rebuild.hpp"

namespace spvlower {

bool finalize_operations(Context& context) {
  if (context.plan.lowered == 0) return false;
  for (Function* function : std::vector(context.module.functions)) {
    Builder builder(context, *function, lower_for_output);
    Rewriter keep_all;
    keep_all.affected_types = get_types_lowered_for_output(context.plan);
    rebuild(builder, keep_all);
  }
  return true;
}

}  // namespace spvlower
