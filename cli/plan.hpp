#pragma once

#include <vector>

#include "cli/job.hpp"
#include "cli/settings.hpp"

namespace spvlower::cli {

struct Plan {
  std::vector<Job> jobs;
  bool is_batch = false;  // There is a directory, more than one input, or --out-dir.
};

// Lists the files to lower, in a deterministic order, with their output paths. A job is rejected
// if it would overwrite another job's output or input.
Plan make_plan(const Settings& settings);

}  // namespace spvlower::cli
