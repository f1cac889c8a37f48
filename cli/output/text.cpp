#include "cli/output/text.hpp"

#include <cstring>
#include <format>
#include <map>
#include <ranges>

#include "cli/system/files.hpp"
#include "support/strings.hpp"
#include "support/text.hpp"
#include "target/builtin_targets.hpp"
#include "target/lowerings.hpp"

namespace spvlower::cli {
namespace {

std::string get_input_name(const Job& job) {
  return job.input == kStandardStream ? "standard input" : escape_text(job.input);
}

// Such as "blur.comp:12 in main"; empty if nothing is known.
std::string describe_location(const spvlower_place& location) {
  std::vector<std::string> fields;
  if (location.line != 0) {
    fields.push_back(std::format(
        "{}{}", *location.file ? escape_text(truncate_name(location.file)) + ":" : "line ",
        location.line));
  }
  if (*location.function) fields.push_back("in " + escape_text(truncate_name(location.function)));
  return join(fields, " ");
}

// One line for each lowering and location, in the order in which the module has them.
std::string describe_needs(const std::string& name, std::span<const spvlower_need> needs) {
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  std::map<std::string, size_t> line_numbers;
  for (const spvlower_need& need : needs) {
    const std::string location = describe_location(need.place);
    const std::string start = std::format("{}: {}{}needs {}", name, location,
                                          location.empty() ? "" : ": ", need.lowering);
    const auto [entry, is_new] = line_numbers.emplace(start, lines.size());
    if (is_new) lines.push_back({start, {}});
    std::vector<std::string>& instructions = lines[entry->second].second;
    const std::string instruction = escape_text(need.instruction);
    if (std::count(instructions.begin(), instructions.end(), instruction) == 0) {
      instructions.push_back(instruction);
    }
  }
  std::string text;
  for (const auto& [start, instructions] : lines) {
    text += std::format("{} ({})\n", start, join(instructions, ", "));
  }
  return text;
}

std::string describe_missing(const std::string& name, std::span<const spvlower_missing> missing) {
  std::string text;
  for (const spvlower_missing& entry : missing) {
    text += *entry.requirement == '\0'
                ? std::format("{}: {}\n", name, entry.cause)
                : std::format("{}: cannot lower: the target lacks {}, for {}\n", name,
                              entry.requirement, entry.cause);
  }
  return text;
}

std::string describe_costs(std::span<const spvlower_cost> costs) {
  constexpr std::string_view kRow = "{:>8} {:>8} {:>8}  {}\n";
  const auto format_row = [&](uint64_t before, uint64_t after, std::string_view location) {
    const auto growth = static_cast<int64_t>(after - before);
    return std::format(kRow, std::format("{:+}", growth), before, after, location);
  };
  std::string text = std::format(kRow, "growth", "before", "after", "instructions at");
  uint64_t before = 0;
  uint64_t after = 0;
  for (const spvlower_cost& cost : costs) {
    before += cost.before;
    after += cost.after;
    if (cost.after <= cost.before) continue;
    const std::string location = describe_location(cost.place);
    text +=
        format_row(cost.before, cost.after, location.empty() ? "an unnamed function" : location);
  }
  return text + format_row(before, after, "the whole module");
}

std::string describe_passes(std::span<const spvlower_pass_stats> passes) {
  std::string text = std::format("{:>10} {:>13}  {}\n", "ms", "instructions", "pass");
  double total = 0;
  for (const spvlower_pass_stats& pass : passes) {
    const double milliseconds = static_cast<double>(pass.nanoseconds) / 1e6;
    text += std::format("{:10.3f} {:13}  {}\n", milliseconds, pass.instructions, pass.name);
    total += milliseconds;
  }
  return text + std::format("{:10.3f} {:13}  total\n", total, "");
}

}  // namespace

std::string truncate_name(const char* name) {
  constexpr size_t kMaxNameBytes = 512;
  const size_t length = strnlen(name, kMaxNameBytes + 1);
  return length <= kMaxNameBytes ? name : std::string(name, kMaxNameBytes) + "...";
}

std::string escape_lines(std::string_view text) {
  return join(split(text, '\n') | std::views::transform(escape_text), "\n");
}

std::string format_diagnostic(std::string_view message) {
  return "spirv-lower: " + escape_text(message) + "\n";
}

std::string describe_lowerings() {
  size_t width = 0;
  for (const LoweringInfo& lowering : kLoweringTable) {
    width = std::max(width, std::string_view(lowering.name).size());
  }
  std::string text;
  for (const LoweringInfo& lowering : kLoweringTable) {
    const bool is_feature = (lowering.members & kOperationClasses).none();
    text += std::format("{:<{}}  {:<7}  {}\n", lowering.name, width,
                        is_feature ? "feature" : "class", lowering.description);
  }
  return text;
}

std::string describe_targets() {
  std::string text;
  for (const BuiltinTarget& target : get_builtin_targets())
    text += std::format("{:<12}  {}\n", target.name, target.description);
  return text;
}

std::string describe_summary(const BatchSummary& summary, const Settings& settings) {
  const size_t done = summary.file_count - summary.failure_count - summary.needs_lowering_count;
  const std::string counts =
      settings.has_flag(SPVLOWER_FLAG_CHECK)
          ? std::format("{} fit, {} to lower", done, summary.needs_lowering_count)
          : std::format("{} lowered", done);
  return std::format("{} file{}: {}, {} failed\n", summary.file_count,
                     summary.file_count == 1 ? "" : "s", counts, summary.failure_count);
}

std::string describe_reports(const Job& job, const Outcome& outcome, const Settings& settings) {
  if (!outcome.result) return "";
  const Result& result = *outcome.result;
  std::string text = result.ir().empty() ? "" : escape_lines(result.ir());
  if (!outcome.error.empty()) return text;

  if (settings.has_flag(SPVLOWER_FLAG_CHECK)) {
    text += describe_needs(get_input_name(job), result.needs());
    text += describe_missing(get_input_name(job), result.missing());
  } else if (settings.has_flag(SPVLOWER_FLAG_REPORT | SPVLOWER_FLAG_STATS)) {
    text += std::format("{}: {} bytes before, {} after\n", get_input_name(job), outcome.input_bytes,
                        get_output_size(result));
  }
  if (settings.has_flag(SPVLOWER_FLAG_REPORT)) text += describe_costs(result.costs());
  if (settings.has_flag(SPVLOWER_FLAG_STATS)) text += describe_passes(result.passes());
  return text;
}

std::string describe_error(const Job& job, const Outcome& outcome) {
  return outcome.error.empty() ? "" : format_diagnostic(get_input_name(job) + ": " + outcome.error);
}

}  // namespace spvlower::cli
