#include <limits>
#include <map>

#include "ir/op_table.hpp"
#include "passes/passes.hpp"
#include "rewrite/inliner.hpp"
#include "support/error.hpp"

// Emulation builds float controls into the code, so a function that entry points with different
// controls call needs a copy for each.
namespace spvlower {
namespace {

class EnvironmentAssigner {
 public:
  explicit EnvironmentAssigner(Context& context) : context_(context) {
    indexes_[context.float_environments[0]] = 0;
  }

  void assign(Function& entry_point, const FloatEnvironment& environment) {
    entry_point.float_environment = intern(environment);
    std::vector<Function*> worklist{&entry_point};
    while (!worklist.empty()) {
      const Function* caller = worklist.back();
      worklist.pop_back();
      caller->for_each_instruction([&](Value instruction) {
        if (is_debug_info(*instruction)) return;
        for (Value& operand : instruction->operands()) {
          if (operand->op == Op::Function)
            operand = get_version(as_function(operand), caller->float_environment, worklist);
        }
      });
    }
  }

 private:
  uint16_t intern(const FloatEnvironment& environment) {
    constexpr size_t kMaxIndex = std::numeric_limits<uint16_t>::max();
    const auto [entry, is_new] = indexes_.try_emplace(environment, indexes_.size());
    if (entry->second > kMaxIndex) {
      fail(ErrorCode::kCannotLower, "the entry points have more than ", kMaxIndex,
           " different sets of float controls");
    }
    if (is_new) context_.float_environments.push_back(environment);
    return static_cast<uint16_t>(entry->second);
  }

  // The first environment to reach a function keeps the original.
  Function* get_version(Function* callee, uint16_t environment, std::vector<Function*>& worklist) {
    const auto [entry, is_unvisited] = originals_.try_emplace(callee, callee);
    Function* original = entry->second;
    Function*& version = versions_[{original, environment}];
    if (version == nullptr) {
      version = is_unvisited ? original : clone_function(context_.module, *original);
      version->float_environment = environment;
      originals_[version] = original;
      worklist.push_back(version);
    }
    return version;
  }

  Context& context_;
  std::map<FloatEnvironment, size_t> indexes_;
  std::map<const Function*, Function*> originals_;
  std::map<std::pair<const Function*, uint16_t>, Function*> versions_;
};

}  // namespace

bool assign_float_environments(Context& context) {
  const Module& module = context.module;
  if (!context.has_float_controls || module.entry_points.size() < 2 || context.plan.lowered == 0)
    return false;
  std::map<const Node*, Values> modes_by_function;
  for (Value mode : module.execution_modes) modes_by_function[mode->operand(0)].push_back(mode);
  EnvironmentAssigner assigner(context);
  for (Value entry_point : module.entry_points) {
    // One function may be several entry points, which then have the same modes.
    Function* function = as_function(entry_point->operand(1));
    assigner.assign(*function, make_float_environment(modes_by_function[function]));
  }
  return true;
}

}  // namespace spvlower
