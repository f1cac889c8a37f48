#include "passes/memory/rewrite_memory.hpp"
#include "passes/operations/control_flow.hpp"
#include "passes/operations/lower.hpp"
#include "passes/passes.hpp"
#include "rewrite/rebuild.hpp"

namespace spvlower {
namespace {

// Lowers phis and switches, and passes the instructions between them to `memory`, if it is not
// null. The builder's Lowering does the rest.
class OperationRewriter : public Rewriter {
 public:
  OperationRewriter(Builder& builder, Rewriter* memory)
      : builder_(builder), memory_(memory), phis_(builder) {
    affected_types = get_types_lowered_by_operations(builder.plan());
    if (memory == nullptr) return;
    affected_types |= memory->affected_types;
    memory->begin(builder);
  }

  Value rewrite(Node& instruction) override {
    return memory_ != nullptr ? memory_->rewrite(instruction) : nullptr;
  }

  void enter(Block& block) override { phis_.pack_results(block); }

  void leave(Block& block) override {
    phis_.unpack_operands(block);
    Node& terminator = *block.terminator;
    if (terminator.op == Op::Switch && builder_.plan().lowers_type(terminator.operand(0)->type))
      lower_switch(builder_, terminator);
    if (memory_ != nullptr) memory_->leave(block);
  }

 private:
  Builder& builder_;
  Rewriter* memory_;
  PhiSplitter phis_;
};

}  // namespace

bool lower_operations(Context& context) {
  const LoweringPlan& plan = context.plan;
  const bool visits_every_function = plan.lowers(kInstructionLowerings);
  const auto affected = static_cast<TypeFlags>(plan.lowered_types() | plan.lowered_storage());
  // Helper functions that are added during the pass are lowered as they are built.
  const std::vector<Function*> functions = context.module.functions;
  const std::unique_ptr<Rewriter> memory = make_memory_rewriter(context);
  bool changed = false;
  for (Function* function : functions) {
    if (memory == nullptr && !visits_every_function &&
        (function->reachable_type_flags & affected) == 0)
      continue;
    Builder builder(context, *function, lower_operation);
    OperationRewriter rewriter(builder, memory.get());
    rebuild(builder, rewriter);
    changed = true;
  }
  return changed;
}

}  // namespace spvlower
