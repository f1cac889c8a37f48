#include "analysis/call_graph.hpp"
#include "analysis/construct_tree.hpp"
#include "emulate/values.hpp"
#include "ir/diagnostics.hpp"
#include "ir/entry_point.hpp"
#include "passes/passes.hpp"
#include "passes/webgpu/barriers.hpp"
#include "passes/webgpu/linearize.hpp"
#include "passes/webgpu/uniformity.hpp"
#include "rewrite/inliner.hpp"
#include "rewrite/merge_returns.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"

// WGSL accepts a barrier only where its analysis finds control flow uniform. A condition that is
// uniform in fact is broadcast through workgroupUniformLoad. Any other may really diverge, as long
// as no barrier is executed meanwhile, so its construct is linearized instead.
namespace spvlower {
namespace {

using Blocks = std::unordered_set<const Block*>;
using enum Uniformity::Rules;

std::vector<Block*> find_divergent_barriers(const Function& function, const Uniformity& analysis) {
  std::vector<Block*> blocks;
  for (Block* block : function.order) {
    if (!analysis.is_uniform(block) && has_barrier(block)) blocks.push_back(block);
  }
  return blocks;
}

// Replaces the conditions of `broadcast` blocks by that of the first invocation, and those of
// `voting` blocks by whether any invocation's is true.
class ConditionRewriter : public Rewriter {
 public:
  ConditionRewriter(Module& module, const Blocks& broadcast, const Blocks& voting)
      : module_(module), broadcast_(broadcast), voting_(voting) {
    affected_types = 0;
  }

  void begin(Builder& builder) override { builder_ = &builder; }

  void leave(Block& block) override {
    if (!voting_.contains(&block) && !broadcast_.contains(&block)) return;
    Value& condition = block.terminator->operand(0);
    Value value = resolve_replacement(condition);
    const Int word = value->type->is_bool() ? select(as_bool(*builder_, value), 1, 0)
                                            : as_int(*builder_, builder_->cast(value, get_word()));
    const Int result =
        voting_.contains(&block) ? emit_vote(word) : emit_broadcast([&] { return word.value; });
    condition =
        value->type->is_bool() ? (result != 0).value : builder_->cast(result.value, value->type);
  }

 private:
  Type* get_word() const { return module_.uint_type(); }

  Value get_shared_word(Value& variable, std::string_view name) {
    if (variable == nullptr) {
      variable = add_global_variable(module_, ExecutionModel::GLCompute, StorageClass::Workgroup,
                                     get_word(), name);
    }
    return variable;
  }

  // workgroupUniformLoad has a barrier on each side, so one word serves every broadcast.
  Int emit_broadcast(FunctionRef<Value()> compute) {
    Value shared = get_shared_word(broadcast_word_, "uniform_condition");
    Value index = get_builtin_input(module_, ExecutionModel::GLCompute,
                                    BuiltIn::LocalInvocationIndex, get_word());
    const Int invocation =
        as_int(*builder_, builder_->emit(Op::Load, index->type->element, {index}));
    if_(*builder_, (invocation == 0).value,
        [&] { builder_->emit(Op::Store, module_.none(), {shared, compute()}); });
    Value loaded = builder_->emit(Op::Load, get_word(), {shared}, kNoSimplify);
    module_.add_annotation(*loaded, {Op::DecorateId, kWhole, Decoration::UniformId,
                                     module_.copy({get_scope()}), nullptr});
    return as_int(*builder_, loaded);
  }

  // WGSL starts shared memory at zero, and each vote leaves its word so.
  Int emit_vote(Int word) {
    Value votes = get_shared_word(vote_word_, "votes");
    Value relaxed = module_.u32(0);
    builder_->emit(Op::AtomicOr, get_word(), {votes, get_scope(), relaxed, word.value});
    const uint32_t semantics = std::to_underlying(MemorySemantics::AcquireRelease) |
                               std::to_underlying(MemorySemantics::WorkgroupMemory);
    builder_->emit(Op::ControlBarrier, module_.none(),
                   {get_scope(), get_scope(), module_.u32(semantics)});
    return emit_broadcast([&] {
      return builder_->emit(Op::AtomicExchange, get_word(),
                            {votes, get_scope(), relaxed, module_.u32(0)});
    });
  }

  Value get_scope() const { return module_.u32(std::to_underlying(Scope::Workgroup)); }

  Module& module_;
  const Blocks& broadcast_;
  const Blocks& voting_;
  Builder* builder_ = nullptr;
  Value broadcast_word_ = nullptr;
  Value vote_word_ = nullptr;
};

// The constructs around barriers, from the outermost one that holds the first divergent barrier on.
// The later ones may depend on values that linearizing makes non-uniform.
Blocks select_barrier_constructs(const Function& function, const Block& first_divergent) {
  const ConstructTree tree(function);
  const Block* start = &first_divergent;
  for (const Construct* construct = tree.get_construct(*start); construct->header != nullptr;
       construct = construct->parent) {
    start = construct->header;
  }
  Blocks headers;
  for (const Block* block : std::span(function.order).subspan(start->preorder_index)) {
    if (!has_barrier(block)) continue;
    for (const Construct* construct = tree.get_construct(*block); construct->header != nullptr;
         construct = construct->parent) {
      headers.insert(construct->header);
    }
  }
  return headers;
}

class BarrierLegalizer {
 public:
  explicit BarrierLegalizer(Context& context) : context_(context), module_(context.module) {}

  bool run() {
    const auto with_barriers = find_functions_reaching(module_, &is_control_barrier);
    if (with_barriers.empty()) return false;
    if (inline_divergent_barriers(with_barriers)) eliminate_dead_code(context_);

    std::vector<Function*> irregular;
    const VariableUses uses(module_);
    const Uniformity wgsl(module_, uses, kWgsl);
    for (Function* function : module_.functions) {
      const std::vector<Block*> divergent = find_divergent_barriers(*function, wgsl);
      if (!divergent.empty()) causes_.emplace_back(function, wgsl.find_causes(divergent));
    }
    if (causes_.empty()) return false;
    select_broadcasts(uses, irregular);
    linearize(irregular);

    ConditionRewriter rewriter(module_, broadcast_, voting_);
    for (const auto& [function, blocks] : causes_) {
      Builder builder(context_, *function);
      rebuild(builder, rewriter);
    }
    return true;
  }

 private:
  // Afterwards, every divergent barrier is in an entry point, where all invocations are present.
  bool inline_divergent_barriers(const std::unordered_set<const Node*>& with_barriers) {
    if (with_barriers.size() == 1) return false;
    const VariableUses uses(module_);
    const Uniformity wgsl(module_, uses, kWgsl);
    const auto is_legal = [&](const Function* function) {
      return find_divergent_barriers(*function, wgsl).empty();
    };
    if (std::ranges::all_of(module_.functions, is_legal)) return false;
    inline_calls(module_,
                 [&](const Node& call) { return with_barriers.contains(call.operand(0)); });
    legalize_wgsl_control_flow(context_);
    return true;
  }

  void select_broadcasts(const VariableUses& uses, std::vector<Function*>& irregular) {
    const Uniformity actual(module_, uses, kActual);
    Blocks candidates;
    for (const auto& [function, blocks] : causes_) {
      const auto is_uniform = [&](const Block* block) {
        return actual.is_uniform(block->terminator);
      };
      if (std::ranges::all_of(blocks, is_uniform)) {
        candidates.insert(blocks.begin(), blocks.end());
      } else {
        irregular.push_back(function);
      }
    }
    // Many conditions were non-uniform only because an earlier one was.
    const Uniformity repaired(module_, uses, kWgsl, candidates);
    for (const Block* block : candidates) {
      if (!repaired.is_uniform(block->terminator->operand(0))) broadcast_.insert(block);
    }
  }

  void linearize(const std::vector<Function*>& functions) {
    if (functions.empty()) return;
    for (Function* function : functions) merge_returns(module_, *function);
    legalize_wgsl_control_flow(context_);
    const VariableUses uses(module_);
    const Uniformity wgsl(module_, uses, kWgsl);
    for (Function* function : functions) {
      const std::vector<Block*> divergent = find_divergent_barriers(*function, wgsl);
      if (divergent.empty()) continue;
      const Blocks headers = select_barrier_constructs(*function, *divergent[0]);
      voting_.insert_range(linearize_constructs(module_, *function, headers));
    }
  }

  Context& context_;
  Module& module_;
  std::vector<std::pair<Function*, Blocks>> causes_;
  Blocks broadcast_;
  Blocks voting_;
};

}  // namespace

bool make_barriers_uniform(Context& context) {
  return context.plan.writes_wgsl && BarrierLegalizer(context).run();
}

}  // namespace spvlower
