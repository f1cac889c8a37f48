#include "driver/compile.hpp"

#include <cfenv>
#include <chrono>
#include <unordered_map>

#include "analysis/verifier.hpp"
#include "driver/pass_table.hpp"
#include "formats/spirv/binary.hpp"
#include "formats/spirv/reader.hpp"
#include "ir/printer.hpp"
#include "passes/minifloats/lower_minifloats.hpp"
#include "spvlower/spvlower.h"
#include "support/stack.hpp"
#include "support/strings.hpp"
#include "target/capabilities.hpp"
#include "target/device.hpp"

namespace spvlower {
namespace {

// Constants fold with the host's arithmetic, and engines often set it to flush subnormals.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

 private:
  std::fenv_t saved_{};
};

void validate_stage_name(std::string_view name) {
  std::vector<std::string_view> names{"all", "read", "specialize"};
  for (const Pass& pass : kPasses) names.emplace_back(pass.name);
  if (std::ranges::contains(names, name)) return;
  fail(ErrorCode::kBadOptions, "unknown pass '", escape_text(name), "'; expected one of ",
       join(names, ", "));
}

void validate_input_size(size_t byte_count) {
  if (byte_count <= SPVLOWER_MAX_MODULE_BYTES) return;
  fail(ErrorCode::kMalformedInput, "the module is larger than the limit of ",
       SPVLOWER_MAX_MODULE_BYTES >> 20, " MiB");
}

uint64_t count_instructions(const Module& module) {
  uint64_t count = 0;
  for (const Function* function : module.functions)
    function->for_each_instruction([&](Value) { ++count; });
  return count;
}

void verify_no_pseudo_operations(const Module& module) {
  for (const Function* function : module.functions) {
    function->for_each_instruction([&](Value node) {
      if (!get_syntax(node->op).in_grammar)
        fail(ErrorCode::kInternal, describe(module, *node), " is a pseudo-operation");
    });
  }
}

// Runs stages with the timing, dumps and verification that the options request.
class StageRunner {
 public:
  StageRunner(const Module& module, const CompileOptions& options, CompileOutput& output)
      : module_(module), options_(options), output_(output) {}

  void time_stage(const char* name, FunctionRef<void()> stage) {
    using Clock = std::chrono::steady_clock;
    if (!options_.collect_stats) return stage();
    const Clock::time_point start = Clock::now();
    stage();
    const std::chrono::nanoseconds duration = Clock::now() - start;
    output_.pass_stats.push_back(
        {name, static_cast<uint64_t>(duration.count()), count_instructions(module_)});
  }

  void run_stage(const char* name, FunctionRef<void()> stage) {
    time_stage(name, stage);
    if (options_.dump_after == name || options_.dump_after == "all")
      output_.ir_dump += concat("; after ", name, "\n", print_module(module_), "\n");
    if (options_.verify_passes) verify_stage(name);
  }

  void run_pass(const Pass& pass, Context& context) {
    invariants_ |= pass.established;
    run_stage(pass.name, [&] {
      if (pass.run(context) && pass.cleanup == Cleanup::kEliminateDeadCode)
        eliminate_dead_code(context);
    });
  }

 private:
  void verify_stage(std::string_view name) const {
    try {
      verify(module_);
      if ((invariants_ & kNoPseudoOperations) != 0) verify_no_pseudo_operations(module_);
    } catch (const Error& error) {
      fail(ErrorCode::kInternal, "after ", name, ": ", error.what());
    }
  }

  const Module& module_;
  const CompileOptions& options_;
  CompileOutput& output_;
  Invariants invariants_ = 0;
};

// Source locations point into the module until this copies their names, once each.
void copy_location_names(CompileOutput& output) {
  std::unordered_map<const char*, std::string_view> copies;
  const auto copy_names = [&](SourceLocation& location) {
    for (std::string_view* name : {&location.function, &location.file}) {
      const auto [copy, is_new] = copies.try_emplace(name->data());
      if (is_new) copy->second = output.names.emplace_back(*name);
      *name = copy->second;
    }
  };
  for (LoweringUse& use : output.uses) copy_names(use.source_location);
  for (MissingSupport& entry : output.missing) copy_names(entry.source_location);
  for (Cost& cost : output.costs) copy_names(cost.source_location);
}

void run_passes(Context& context, const CompileOptions& options, StageRunner& runner,
                CompileOutput& output) {
  CostCounter cost_counter;
  for (const Pass& pass : kPasses) {
    runner.run_pass(pass, context);
    // The baseline is the optimized module, so that the report shows only what lowering adds.
    if (options.collect_costs && (pass.established & kSsaForm) != 0)
      cost_counter.count_before(context.module);
  }
  if (options.collect_costs) cost_counter.count_after(context.module);
  output.costs = cost_counter.get_sorted_costs();

  const Device* device = options.lowering.device;
  std::vector<VulkanRequirement> requirements;
  if (device != nullptr) {
    runner.time_stage("check-device", [&] {
      requirements = collect_vulkan_requirements(context.module, device);
      output.missing = find_missing_support(context.module, *device, requirements);
    });
  }
  if (!options.collect_host_requirements || context.plan.writes_wgsl) return;
  if (device == nullptr) requirements = collect_vulkan_requirements(context.module, nullptr);
  output.host.names_to_enable = select_names_to_enable(requirements, device);
}

// With a device, what cannot be lowered is found by lowering the rest.
void check_module(Context& context, const CompileOptions& options, StageRunner& runner,
                  CompileOutput& output) {
  if (output.uses.empty()) output.uses = find_lowering_uses(context.module, context.plan);
  if (options.lowering.device == nullptr) return;
  try {
    run_passes(context, options, runner, output);
    if (context.plan.writes_wgsl && output.missing.empty()) write_wgsl(context.module);
  } catch (const Error& error) {
    if (error.error_code() != ErrorCode::kCannotLower &&
        error.error_code() != ErrorCode::kNeedsSpecialization)
      throw;
    output.missing.push_back({"", error.what(), {}});
  }
}

void compile_module(Module& module, const CompileOptions& options, StageRunner& runner,
                    CompileOutput& output) {
  // lower_minifloats precedes the plan, and would hide the types that are to be reported.
  if (options.check_only && (module.created_type_flags & (kHasOpaque16 | kHasOpaque8)) != 0)
    output.uses = find_lowering_uses(module, make_lowering_plan(module, options.lowering));
  LoweringOptions lowering = options.lowering;
  lowering.requested |= lower_minifloats(module, lowering);
  const LoweringPlan plan = make_lowering_plan(module, lowering);
  module.storage_only = plan.storage_only;
  // Of what a device lacks, types are always reported, and the rest if the module has it.
  output.lowering_names = get_reported_names(options.lowering.requested |
                                             (plan.lowered & ~plan.implied & ~kBlockLayouts) |
                                             (select_lowerings(options.lowering) & kTypeFeatures));
  Context context(module, plan);
  runner.run_stage("specialize", [&] {
    specialize(context,
               {options.spec_values, options.use_spec_defaults, options.ignore_unknown_spec_ids});
  });
  if (options.collect_host_requirements) {
    output.host.size_multiples = collect_size_multiples(module, plan);
    output.host.vertex_formats = collect_vertex_formats(module, plan);
    output.host.subgroup_size = plan.lowers(kSubgroupBasic) ? 1 : 0;
  }
  (options.check_only ? check_module : run_passes)(context, options, runner, output);
  if (options.collect_host_requirements && plan.atomic_locks)
    output.host.uses_atomic_locks = has_binding(module, *plan.atomic_locks);
  copy_location_names(output);
  if (options.check_only) return;

  if (!output.missing.empty())
    fail(ErrorCode::kCannotLower, describe_missing_support(output.missing));
  runner.time_stage("write", [&] {
    if (plan.writes_wgsl) {
      output.wgsl = write_wgsl(module);
    } else {
      write_module(module, output.words);
    }
  });
}

}  // namespace

void compile(std::span<const std::byte> bytes, const CompileOptions& options,
             CompileOutput& output) {
  if (!options.dump_after.empty()) validate_stage_name(options.dump_after);
  validate_input_size(bytes.size());
  const DefaultFloatEnvironment environment;
  const Binary binary(bytes);
  Module module(binary.words().size());
  StageRunner runner(module, options, output);
  runner.run_stage("read", [&] { read_module(binary.words(), module); });

  const auto run = [&] { compile_module(module, options, runner, output); };
  // The passes recurse over types, and the caller's stack may be small.
  if (module.max_type_depth() <= kMaxTypeDepthOnCallerStack) return run();
  run_with_stack_size(kDeepTypeStackBytes, run);
}

bool may_need_lowering(std::span<const std::byte> bytes, const LoweringOptions& options) {
  const Lowerings selected = select_lowerings(options);
  if ((selected & kOperationClasses).any()) return true;
  Lowerings declared;
  Lowerings possible = ~kFeatures;  // What the module may use without declaring its capability.
  for_each_leading_capability(bytes, [&](Capability capability) {
    declared |= get_allowed_lowerings(capability);
    if (is_float_control(capability) || capability == Capability::FloatControls2)
      possible |= kFloat16 | kFloat64;
  });
  if ((declared & selected & kFeatures).any()) return true;
  if ((declared & (kInt16 | kFloat16 | kStorage16)).any()) possible |= kStorage16;
  if ((declared & (kInt8 | kStorage8)).any()) possible |= kStorage8;
  if ((possible & selected).none() &&
      (options.device == nullptr || !options.device->lacks_atomics()))
    return false;

  validate_input_size(bytes.size());
  const Binary binary(bytes);
  Module module(binary.words().size());
  read_module(binary.words(), module);
  return make_lowering_plan(module, options).lowered.any();
}

}  // namespace spvlower
