#pragma once

#include "cli/plan.hpp"
#include "cli/settings.hpp"
#include "cli/system/failure.hpp"

namespace spvlower::cli {

// Runs the jobs on threads and prints their outcomes in the plan's order. Returns the highest
// exit code.
ExitCode run_plan(const Plan& plan, const Settings& settings);

}  // namespace spvlower::cli
