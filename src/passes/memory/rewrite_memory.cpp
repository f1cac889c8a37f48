#include "passes/memory/rewrite_memory.hpp"

#include "passes/memory/memory_rewriter.hpp"

namespace spvlower {

std::unique_ptr<Rewriter> make_memory_rewriter(Context& context) {
  if (!context.plan.lowers(kMemoryLowerings)) return nullptr;
  auto classes = std::make_unique<PointerClasses>(context.module, context.plan);
  const std::vector<RewrittenRoot> roots = select_rewritten_roots(context, *classes);
  if (roots.empty() && !may_rewrite_addresses(context)) return nullptr;
  return std::make_unique<MemoryRewriter>(context, std::move(classes), roots);
}

void rewrite_as_words(Context& context, std::span<const Value> variables) {
  if (variables.empty()) return;
  inline_calls_with_rewritten_pointers(context, variables);
  auto classes = std::make_unique<PointerClasses>(context.module, context.plan);
  const std::vector<RewrittenRoot> roots = select_rewritten_roots(context, *classes, variables);
  MemoryRewriter rewriter(context, std::move(classes), roots);
  const std::vector<Function*> functions = context.module.functions;
  for (Function* function : functions) {
    Builder builder(context, *function);
    rebuild(builder, rewriter);
  }
}

}  // namespace spvlower
