// What the command prints for programs. All of it is ASCII.
#pragma once

#include <span>
#include <string>

#include "cli/job.hpp"
#include "cli/settings.hpp"

namespace spvlower::cli {

std::string format_outcome_json(const Job& job, const Outcome& outcome, const Settings& settings);

// The whole output, with a line for each file's outcome.
std::string format_json_document(std::span<const std::string> outcomes);

}  // namespace spvlower::cli
