#pragma once

#include <deque>
#include <string>
#include <vector>

#include "driver/cost_report.hpp"
#include "driver/device_check.hpp"
#include "driver/host_requirements.hpp"
#include "driver/lowering_uses.hpp"
#include "formats/spirv/writer.hpp"
#include "formats/wgsl/writer.hpp"
#include "passes/specialize/specialize.hpp"

namespace spvlower {

struct CompileOptions {
  LoweringOptions lowering;
  std::vector<SpecValue> spec_values;
  bool use_spec_defaults = false;
  bool ignore_unknown_spec_ids = false;
  bool check_only = false;  // Fill `uses` and `missing`, and write nothing.
  bool collect_costs = false;
  bool collect_host_requirements = false;
  bool collect_stats = false;
  bool verify_passes = false;
  std::string_view dump_after;  // A stage's name, "all", or empty.
};

struct PassStats {
  const char* name;
  uint64_t nanoseconds;
  uint64_t instruction_count;
};

struct CompileOutput {
  Words words;
  WgslModule wgsl;  // Instead of `words`.
  std::string ir_dump;
  std::vector<const char*> lowering_names;  // What the options and the device select.
  std::vector<LoweringUse> uses;
  std::vector<MissingSupport> missing;
  HostRequirements host;
  std::vector<Cost> costs;
  std::vector<PassStats> pass_stats;
  std::deque<std::string> names;  // The null-terminated text of each source location above.
};

// Reads, lowers and writes one module. Throws Error; `output.ir_dump` then has the stages that
// completed, and `output.missing` what the device lacks.
void compile(std::span<const std::byte> bytes, const CompileOptions& options,
             CompileOutput& output);

// False if the module's plan is certain to be empty. Reads the whole module only if its
// capabilities do not decide that.
bool may_need_lowering(std::span<const std::byte> bytes, const LoweringOptions& options);

}  // namespace spvlower
