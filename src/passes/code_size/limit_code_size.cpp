#include <deque>

#include "passes/code_size/flatten_selections.hpp"
#include "passes/code_size/interpreter.hpp"
#include "passes/code_size/regions.hpp"
#include "passes/code_size/size_profile.hpp"
#include "passes/operations/families.hpp"
#include "passes/passes.hpp"
#include "rewrite/inliner.hpp"
#include "rewrite/rebuild.hpp"

// Drivers inline every call, so each emulated double operation becomes about 1 KiB of machine code.
// Past the budget, regions of such operations become bytecode for a loop that has one copy of each.
namespace spvlower {
namespace {

// Code in loops stays inline unless it alone exceeds the budget this many times.
constexpr uint64_t kLoopBudgetFactor = 2;
constexpr uint64_t kInterpreterSize = 500;  // Without its operations.
// A cheap operation is many times slower from a table, and no smaller.
constexpr uint64_t kMinAverageOperationSize = 100;
constexpr size_t kMaxInlinedInstructions = size_t{1} << 17;

// Exposes the scalar operations of vectors and matrices, as lower_operation would.
Value scalarize_emulated(Builder& builder, const Node& node) {
  if (node.has(kNoSimplify) || (get_used_type_flags(node) & (kHasNarrow | kHasOpaque)) != 0)
    return nullptr;
  if (!get_op_info(node.op).is_componentwise()) {
    const bool is_emulated = estimate_emulation_size(node, builder.plan()) != 0 ||
                             (node.op == Op::Transpose && builder.plan().lowers_type(node.type));
    return is_emulated ? expand_linear_algebra(builder, node) : nullptr;
  }
  const bool is_emulated = (get_used_type_flags(node) & builder.plan().lowered_types()) != 0;
  return is_emulated && node.type->is_vector() ? scalarize(builder, node) : nullptr;
}

// The number of instructions if the function has no loop and one exit, a return; otherwise 0.
size_t measure_acyclic_function(const Function& function) {
  size_t instruction_count = 0;
  size_t exit_count = 0;
  for (const Block* block : function.order) {
    const bool returns =
        block->terminator->op == Op::Return || block->terminator->op == Op::ReturnValue;
    if (block->is_loop_header() || (block->successors.empty() && !returns)) return 0;
    exit_count += returns ? 1 : 0;
    instruction_count += block->phis.size() + block->body.size() + 1;
  }
  return exit_count == 1 ? instruction_count : 0;
}

// Replaces each program's instructions, which are contiguous, by its interpreter.
class RegionReplacer : public Rewriter {
 public:
  RegionReplacer(Builder& builder, const NodeMap<const Bytecode*>& programs)
      : builder_(builder), programs_(programs) {}

  Value rewrite(Node& node) override {
    if (is_debug_info(node)) {
      const auto is_gone = [&](const Node* operand) {
        return programs_.get(operand) != nullptr && operand->replacement == nullptr;
      };
      return std::ranges::any_of(node.operands(), is_gone) ? builder_.module().none() : nullptr;
    }
    const Bytecode* program = programs_.get(&node);
    if (program == nullptr) return nullptr;
    if (&node == program->instructions.front()) emit_interpreter(builder_, *program);
    return builder_.module().none();
  }

 private:
  Builder& builder_;
  const NodeMap<const Bytecode*>& programs_;
};

class CodeSizeLimiter {
 public:
  CodeSizeLimiter(Context& context, uint64_t budget)
      : context_(context),
        module_(context.module),
        entry_point_budget_(budget),
        profile_(context, budget),
        scheduler_(context.plan) {}

  bool run() {
    includes_loops_ = profile_.size_in_loops > kLoopBudgetFactor * profile_.budget;
    // Little is to be gained from the code outside loops if most is inside.
    if (profile_.budget == 0 ||
        (!includes_loops_ &&
         profile_.total_size - std::min(profile_.size_in_loops, profile_.total_size) <=
             profile_.budget / 4)) {
      return false;
    }
    inline_emulation();
    for (Function* function : module_.functions) {
      if (!is_over_budget(*function)) continue;
      flatten_selections(context_, *function,
                         [&](const Block& block) { return is_eligible(block); });
      Builder builder(context_, *function, scalarize_emulated);
      Rewriter identity;
      rebuild(builder, identity);
    }
    simplify_and_profile();
    for (Function* function : module_.functions) {
      if (is_over_budget(*function)) find_candidates(*function);
    }
    select_candidates();
    for (Function* function : module_.functions) {
      if (const auto found = selected_.find(function); found != selected_.end())
        replace_regions(*function, found->second);
    }
    return true;
  }

 private:
  struct Candidate {
    Region region;
    uint32_t loop_depth;
    uint64_t inline_size;  // Of all copies, as is the next.
    uint64_t interpreter_size;
  };

  bool is_over_budget(const Function& function) const {
    const SizeProfile::FunctionProfile& profile = profile_.get_profile(function);
    return profile.copy_count != 0 && profile.inlined_size != 0;
  }

  bool is_eligible(const Block& block) const {
    return includes_loops_ || profile_.get_loop_depth(block) == 0;
  }

  void simplify_and_profile() {
    eliminate_dead_code(context_);
    profile_ = SizeProfile(context_, entry_point_budget_);
  }

  // Joins the operations of a small function with those around its calls.
  void inline_emulation() {
    NodeMap<size_t> instruction_counts;
    for (const Function* function : module_.functions) {
      const bool runs_inline =
          !includes_loops_ && profile_.get_profile(*function).call_loop_depth != 0;
      if (is_over_budget(*function) && !runs_inline)
        instruction_counts[function] = measure_acyclic_function(*function);
    }
    size_t remaining = kMaxInlinedInstructions;
    const auto should_inline = [&](const Node& call) {
      const size_t count = instruction_counts.get(call.operand(0));
      if (count == 0 || count > remaining) return false;
      remaining -= count;
      return true;
    };
    if (!inline_calls(module_, should_inline)) return;
    promote_locals(context_);
    simplify_and_profile();
  }

  void find_candidates(const Function& function) {
    const uint64_t copy_count = profile_.get_profile(function).copy_count;
    const auto sum_sizes = [&](const auto& nodes) {
      uint64_t size = 0;
      for (const Node* node : nodes) size += estimate_emulation_size(*node, context_.plan);
      return size;
    };
    for (const Block* block : function.order) {
      if (!is_eligible(*block)) continue;
      for (Region& region : scheduler_.find_regions(*block)) {
        const uint64_t inline_size = sum_sizes(region);
        const uint64_t interpreter_size =
            kInterpreterSize + sum_sizes(find_distinct_operations(region));
        if (inline_size < 2 * interpreter_size ||
            inline_size < kMinAverageOperationSize * region.size())
          continue;
        candidates_.push_back({std::move(region), profile_.get_loop_depth(*block),
                               copy_count * inline_size, copy_count * interpreter_size});
      }
    }
  }

  // The coldest and largest regions go first, so that inner loops are the last to be interpreted.
  void select_candidates() {
    std::ranges::stable_sort(candidates_, [](const Candidate& a, const Candidate& b) {
      return std::tie(a.loop_depth, b.inline_size) < std::tie(b.loop_depth, a.inline_size);
    });
    uint64_t total_size = profile_.total_size;
    uint64_t size_in_loops = profile_.size_in_loops;
    for (const Candidate& candidate : candidates_) {
      const bool is_in_loop = candidate.loop_depth != 0;
      if ((is_in_loop ? size_in_loops : total_size) <= profile_.budget) continue;
      total_size -= std::min(total_size, candidate.inline_size - candidate.interpreter_size);
      if (is_in_loop) size_in_loops -= std::min(size_in_loops, candidate.inline_size);
      selected_[candidate.region.front()->block->function].push_back(&candidate.region);
    }
  }

  void replace_regions(Function& function, const std::vector<const Region*>& regions) {
    function.for_each_instruction([&](const Node* node) {
      if (is_debug_info(*node)) return;
      for (const Node* operand : node->operands()) ++use_counts_[operand];
    });
    for (const Region* region : regions) {
      Block& block = *region->front()->block;
      if (!std::exchange(is_scheduled_[&block], true)) scheduler_.apply_schedule(block);
      for (Bytecode& bytecode :
           assemble_bytecode(*region, [&](const Node& node) { return use_counts_.get(&node); })) {
        const Bytecode& program = programs_.emplace_back(std::move(bytecode));
        for (const Node* node : program.instructions) program_by_instruction_[node] = &program;
      }
    }
    Builder builder(context_, function);
    RegionReplacer replacer(builder, program_by_instruction_);
    rebuild(builder, replacer);
  }

  Context& context_;
  Module& module_;
  uint64_t entry_point_budget_;
  SizeProfile profile_;
  bool includes_loops_ = false;
  RegionScheduler scheduler_;
  std::vector<Candidate> candidates_;
  std::unordered_map<const Function*, std::vector<const Region*>> selected_;
  NodeMap<uint32_t> use_counts_;
  NodeMap<bool> is_scheduled_;
  std::deque<Bytecode> programs_;
  NodeMap<const Bytecode*> program_by_instruction_;
};

}  // namespace

bool limit_code_size(Context& context) {
  const LoweringPlan& plan = context.plan;
  if ((plan.lowered_types() & kHasWide) == 0 || plan.inline_budget_kib == kUnlimitedInlineBudget)
    return false;
  return CodeSizeLimiter(context, uint64_t{plan.inline_budget_kib} << 10).run();
}

}  // namespace spvlower
