#include "passes/memory/rewritten_memory.hpp"
#include "passes/passes.hpp"
#include "rewrite/inliner.hpp"

// Inlining keeps such a pointer an access chain from its variable, with its descriptor index and
// decorations, and keeps one entry point from statically using another's bindings.
namespace spvlower {
namespace {

bool inline_once(Context& context, std::span<const Value> flat_variables) {
  const PointerClasses classes(context.module, context.plan);
  if (classes.get_classes().empty()) return false;
  NodeMap<uint8_t> is_rewritten;  // By the first root of a class.
  for (const RewrittenRoot& rewritten : select_rewritten_roots(context, classes, flat_variables)) {
    if (const PointerClass* pointer_class = classes.find_class(rewritten.root))
      is_rewritten[pointer_class->roots[0]] = 1;
  }
  const auto points_into_rewritten_memory = [&](const Node* value) {
    const PointerClass* pointer_class = classes.find_class(value);
    return pointer_class != nullptr && !pointer_class->roots.empty() &&
           is_rewritten.get(pointer_class->roots[0]) != 0;
  };
  return inline_calls(context.module, [&](const Node& call) {
    const Function* callee = as_function(call.operand(0));
    return points_into_rewritten_memory(callee) ||
           std::ranges::any_of(callee->parameters, points_into_rewritten_memory);
  });
}

bool has_pointer_signature(const Function* function) {
  return std::ranges::any_of(function->signature()->operands(), [](Value operand) {
    return (static_cast<const Type*>(operand)->type_flags & (kHasHandle | kHasOpaque)) != 0;
  });
}

}  // namespace

bool inline_calls_with_rewritten_pointers(Context& context, std::span<const Value> flat_variables) {
  if (std::ranges::none_of(context.module.functions, has_pointer_signature)) return false;
  // Inlining splits classes, which can change the shared variables that are packed.
  bool changed = false;
  while (inline_once(context, flat_variables)) changed = eliminate_dead_code(context);
  return changed;
}

bool inline_pointer_calls(Context& context) {
  return context.plan.lowers(kMemoryLowerings) && inline_calls_with_rewritten_pointers(context);
}

}  // namespace spvlower
