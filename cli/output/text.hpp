// What the command prints for people. All of it is safe to show on a terminal.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "cli/job.hpp"
#include "cli/settings.hpp"

namespace spvlower::cli {

struct BatchSummary {
  size_t file_count = 0;
  size_t failure_count = 0;
  size_t needs_lowering_count = 0;  // Files in which --check found only what can be lowered.
  ExitCode exit_code = ExitCode::kSuccess;

  void add_outcome(const Outcome& outcome) {
    ++file_count;
    if (outcome.code != ExitCode::kSuccess)
      ++(outcome.error.empty() && outcome.result->missing().empty() ? needs_lowering_count
                                                                    : failure_count);
    exit_code = std::max(exit_code, outcome.code);
  }
};

// Bounds a function or file name, which a report repeats for every source line.
std::string truncate_name(const char* name);

// escape_text for each line.
std::string escape_lines(std::string_view text);

// A line for standard error.
std::string format_diagnostic(std::string_view message);

std::string describe_lowerings();
std::string describe_targets();
std::string describe_summary(const BatchSummary& summary, const Settings& settings);

// These are empty if there is nothing to say.
std::string describe_reports(const Job& job, const Outcome& outcome, const Settings& settings);
std::string describe_error(const Job& job, const Outcome& outcome);

}  // namespace spvlower::cli
