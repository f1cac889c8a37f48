#include <unordered_map>

#include "analysis/construct_tree.hpp"
#include "passes/passes.hpp"
#include "passes/webgpu/linearize.hpp"

namespace spvlower {
namespace {

// Selections below this many levels of statements are linearized, which leaves room for loops.
constexpr uint32_t kMaxStatementDepth = 32;

class IllegalConstructs {
 public:
  explicit IllegalConstructs(const Function& function) : tree_(function) {
    for (const Block* block : function.order) {
      const Construct* construct = tree_.get_construct(*block);
      check_depth(*block, *construct);
      if (block->terminator->op == Op::Switch && has_fall_through(*block)) headers.insert(block);
      if (construct->enclosing_switch != nullptr && construct->loop != nullptr &&
          std::ranges::contains(block->successors, construct->loop->get_merge_block(), &Edge::to)) {
        select_switches_up_to_loop(*construct);
      }
    }
  }

  std::unordered_set<const Block*> headers;

 private:
  static bool has_fall_through(const Block& header) {
    return std::ranges::any_of(header.successors, [&](const Edge& edge) {
      const auto is_other_case = [&](const Block* source) {
        return source != &header && !edge.to->dominates(source);
      };
      return edge.to != header.merge->operand(0) && header.dominates(edge.to) &&
             std::ranges::any_of(edge.to->predecessors, is_other_case);
    });
  }

  // WGSL's `break` would leave only the switch.
  void select_switches_up_to_loop(const Construct& construct) {
    for (const Construct* inner = construct.enclosing_switch;
         inner != nullptr && headers.insert(inner->header).second;
         inner = inner->parent->enclosing_switch) {
    }
  }

  // A conditional branch to the merge block of an `if` nests the rest of the arm too.
  void check_depth(const Block& block, const Construct& construct) {
    if (construct.header == nullptr) return;
    const auto [entry, is_new] = depths_.try_emplace(&construct);
    uint32_t& depth = entry->second;
    if (is_new) {
      const auto parent = depths_.find(construct.parent);
      depth = (parent != depths_.end() ? parent->second : 0) +
              (construct.kind == Construct::Kind::kSwitch ? 2 : 1);
    }
    const bool is_selection = construct.kind == Construct::Kind::kSelection;
    if (is_selection && block.merge == nullptr && block.successors.size() > 1 &&
        std::ranges::contains(block.successors, construct.get_merge_block(), &Edge::to)) {
      ++depth;
    }
    if (depth > kMaxStatementDepth && (is_selection || construct.kind == Construct::Kind::kSwitch))
      headers.insert(construct.header);
  }

  const ConstructTree tree_;
  std::unordered_map<const Construct*, uint32_t> depths_;
};

}  // namespace

bool legalize_wgsl_control_flow(Context& context) {
  if (!context.plan.writes_wgsl) return false;
  bool changed = false;
  for (Function* function : context.module.functions) {
    IllegalConstructs illegal(*function);
    if (illegal.headers.empty()) continue;
    linearize_constructs(context.module, *function, std::move(illegal.headers));
    changed = true;
  }
  return changed;
}

}  // namespace spvlower
