// Reads, lowers and writes one input.
#pragma once

#include <spvlower/spvlower.hpp>

#include <optional>
#include <string>

#include "cli/settings.hpp"
#include "cli/system/failure.hpp"

namespace spvlower::cli {

struct Job {
  std::string input;
  std::string output;     // Empty if no module is to be written.
  std::string rejection;  // Why it must not be run, if so.
};

struct Outcome {
  ExitCode code = ExitCode::kSuccess;
  std::string error;       // Empty if the job ran to its end, even if --check found something.
  size_t input_bytes = 0;  // As a binary module.
  std::optional<Result> result;
};

inline size_t get_output_size(const Result& result) {
  return result.words().size_bytes() + result.wgsl().size();
}

// Every failure is returned in the outcome.
Outcome run_job(const Job& job, const Settings& settings);

}  // namespace spvlower::cli
