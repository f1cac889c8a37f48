#include "passes/memory/store_analysis.hpp"

#include <ranges>
#include <utility>

#include "ir/entry_point.hpp"
#include "passes/memory/aliasing.hpp"
#include "rewrite/builder.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

constexpr size_t kMaxLoopAccesses = 32;
constexpr size_t kMaxSubgroupStores = 8;

bool is_narrow_scalar_store(const Node& node) {
  if (node.op != Op::Store || node.operand_count != 2) return false;
  const Type* type = node.operand(1)->type;
  return type->is_scalar() && (type->type_flags & kHasNarrow) != 0 &&
         is_access_chain(node.operand(0)->op) && node.operand(0)->op != Op::PtrAccessChain;
}

bool has_effects(const Node& node) {
  return !get_op_info(node.op).is_pure() && !can_value_number(node) && !is_debug_info(node);
}

// An innermost loop that is left only when its counter reaches its bound.
class CountedLoop {
 public:
  CountedLoop(const Function& function, const Block& header)
      : function_(function), header_(header), merge_(*as_block(header.merge->operand(0))) {}

  void add_sequential_stores(SequentialStores& stores) {
    if (!find_counter() || !collect_accesses()) return;
    std::vector<Candidate> candidates;
    for (Value access : accesses_) {
      if (std::optional<Candidate> candidate = match_store(*access))
        candidates.push_back(*candidate);
    }
    for (const Candidate& candidate : candidates) {
      const auto conflicts = [&](Value access) {
        if (access == candidate.store ||
            !aliases_.may_alias(access->operand(0), candidate.store->operand(0)))
          return false;
        const auto other = std::ranges::find(candidates, access, &Candidate::store);
        return other == candidates.end() || !are_disjoint(candidate, *other);
      };
      if (std::ranges::any_of(accesses_, conflicts)) continue;
      SequentialStore sequence{counter_, first_, bound_, candidate.addends};
      if (candidate.constant != nullptr) sequence.addends.push_back(candidate.constant);
      stores.emplace(candidate.store->index, sequence);
    }
  }

 private:
  struct Candidate {
    Value store;
    Values addends{};
    Value constant = nullptr;
    uint32_t counter_count = 0;
  };

  bool is_invariant(const Node* value, int depth = 4) const {
    if (value->block == nullptr || !header_.dominates(value->block)) return true;
    return depth > 0 && can_value_number(*value) &&
           std::ranges::all_of(value->operands(),
                               [&](Value operand) { return is_invariant(operand, depth - 1); });
  }

  bool find_counter() {
    test_ =
        header_.terminator->op == Op::Branch ? as_block(header_.terminator->operand(0)) : &header_;
    const Node& branch = *test_->terminator;
    if (header_.predecessors.size() != 2 || header_.predecessors[0] != header_.dominator ||
        merge_.predecessors.size() != 1 || branch.op != Op::BranchConditional ||
        branch.operand(2) != &merge_)
      return false;
    const Node* condition = branch.operand(0);
    if (condition->op != Op::ULessThan && condition->op != Op::SLessThan) return false;
    counter_ = strip_sign(condition->operand(0));
    bound_ = condition->operand(1);
    if (counter_->op != Op::Phi || counter_->block != &header_ || counter_->type->width != 32 ||
        !is_invariant(bound_))
      return false;
    first_ = counter_->operand(0);
    const Node* next = strip_sign(counter_->operand(1));
    return next->op == Op::IAdd && strip_sign(next->operand(0)) == counter_ &&
           next->operand(1)->equals(1);
  }

  bool collect_accesses() {
    for (uint32_t index = header_.preorder_index; index <= header_.last_dominated; ++index) {
      const Block& block = *function_.order[index];
      if (&block == &merge_) {
        index = merge_.last_dominated;
        continue;
      }
      const auto leaves_loop = [&](const Edge& edge) { return !header_.dominates(edge.to); };
      if ((&block != &header_ && block.is_loop_header()) || block.successors.empty() ||
          std::ranges::any_of(block.successors, leaves_loop))
        return false;
      for (Value node : block.body) {
        if (!has_effects(*node)) continue;
        if ((node->op != Op::Load && node->op != Op::Store) || accesses_.size() == kMaxLoopAccesses)
          return false;
        accesses_.push_back(node);
      }
    }
    return true;
  }

  bool add_terms(Value index, Candidate& candidate, int depth) const {
    index = strip_sign(index);
    if (index == counter_) {
      ++candidate.counter_count;
    } else if (index->has(kKnown) && candidate.constant == nullptr) {
      candidate.constant = index;
    } else if (is_plain(index, Op::IAdd) && depth > 0) {
      return add_terms(index->operand(0), candidate, depth - 1) &&
             add_terms(index->operand(1), candidate, depth - 1);
    } else if (is_invariant(index)) {
      candidate.addends.push_back(index);
    } else {
      return false;
    }
    return true;
  }

  std::optional<Candidate> match_store(Node& store) const {
    if (!is_narrow_scalar_store(store) || test_->dominator_depth >= store.block->dominator_depth ||
        !store.block->dominates(header_.predecessors[1]))
      return {};
    const Operands chain = store.operand(0)->operands();
    Candidate candidate{&store};
    if (chain.size() < 2 || !add_terms(chain.back(), candidate, 3) ||
        candidate.counter_count != 1 ||
        !std::ranges::all_of(chain.first(chain.size() - 1),
                             [&](Value one) { return is_invariant(one); }))
      return {};
    std::ranges::sort(candidate.addends, {}, &Node::index);
    return candidate;
  }

  // Whether they write ranges of one array that are further apart than the trip count.
  bool are_disjoint(const Candidate& a, const Candidate& b) const {
    const Operands first = a.store->operand(0)->operands();
    const Operands second = b.store->operand(0)->operands();
    const auto get_constant = [](const Candidate& one) {
      return static_cast<uint32_t>(one.constant != nullptr ? one.constant->constant_value() : 0);
    };
    const uint32_t difference = get_constant(a) - get_constant(b);
    return first_->possible_ones <= low_mask(31) &&
           std::min(difference, 0 - difference) >= bound_->possible_ones &&
           std::ranges::equal(a.addends, b.addends) &&
           std::ranges::equal(first.first(first.size() - 1), second.first(second.size() - 1));
  }

  const Function& function_;
  const Block& header_;
  const Block& merge_;
  const Block* test_ = nullptr;
  Value counter_ = nullptr;
  Value first_ = nullptr;
  Value bound_ = nullptr;
  Values accesses_;
  AliasAnalysis aliases_;
};

bool can_add_shuffles(const Context& context) {
  const LoweringPlan& plan = context.plan;
  const Module& module = context.module;
  return plan.device != nullptr && !plan.device->is_unrestricted() && !plan.writes_wgsl &&
         std::min(module.version, plan.get_max_version()) >= spirv_version(1, 3) &&
         !((plan.lowered | plan.requested) & (kSubgroupBasic | kSubgroupBallot | kSubgroupShuffle))
              .any() &&
         plan.device->supports("VK_SUBGROUP_FEATURE_SHUFFLE_BIT") &&
         plan.device->supports("VK_SUBGROUP_FEATURE_BALLOT_BIT") && !module.has_volatile &&
         module.entry_points.size() == 1 &&
         get_execution_model(*module.entry_points[0]) == ExecutionModel::GLCompute;
}

}  // namespace

SequentialStores find_sequential_stores(const Function& function) {
  SequentialStores stores;
  std::set<uint32_t> examined_loops;
  for (const Block* block : function.order) {
    if (block->loop == nullptr || examined_loops.contains(block->loop->index) ||
        std::ranges::none_of(block->body, [](Value node) { return is_narrow_scalar_store(*node); }))
      continue;
    examined_loops.insert(block->loop->index);
    CountedLoop(function, *block->loop).add_sequential_stores(stores);
  }
  return stores;
}

std::set<uint32_t> find_subgroup_stores(const Context& context,
                                        std::span<const RewrittenRoot> roots) {
  std::set<uint32_t> stores;
  if (roots.empty() || !can_add_shuffles(context)) return stores;
  const Function& function = *get_entry_function(*context.module.entry_points[0]);
  const auto accesses_buffers = [](const Node* node) {
    if (!has_effects(*node)) return false;
    return (node->op != Op::Load && node->op != Op::Store) ||
           has_host_layout(node->operand(0)->type->storage());
  };
  Values last_stores;
  Values other_accesses;
  // Backward, so that successors come first; a block in a loop is followed by itself.
  std::vector<bool> reaches_access(function.order.size(), true);
  for (size_t index = function.order.size(); index-- > 0;) {
    const Block& block = *function.order[index];
    bool is_followed = std::ranges::any_of(block.successors, [&](const Edge& edge) -> bool {
      return reaches_access[edge.to->preorder_index];
    });
    for (Value node : block.body | std::views::reverse) {
      if (!accesses_buffers(node)) continue;
      const bool is_last = !std::exchange(is_followed, true);
      (is_last && is_narrow_scalar_store(*node) ? last_stores : other_accesses).push_back(node);
    }
    reaches_access[index] = is_followed;
  }
  if (last_stores.size() > kMaxSubgroupStores) return stores;
  AliasAnalysis aliases;
  for (Value store : last_stores) {
    const auto may_conflict = [&](Value other) {
      if (other->op == Op::ControlBarrier || other->op == Op::MemoryBarrier) return false;
      if (other->op != Op::Load && other->op != Op::Store && !is_atomic(other->op)) return true;
      return aliases.may_alias(store->operand(0), other->operand(0));
    };
    if (std::ranges::none_of(other_accesses, may_conflict)) stores.insert(store->index);
  }
  return stores;
}

}  // namespace spvlower
