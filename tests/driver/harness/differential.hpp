#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spvlower::test {

// Which subsets of its features a shader is lowered with, unless it names its own option sets.
enum class Subsets {
  kSome,  // All the features, and one seeded subset, run; a few more are only validated.
  kAll,
};

// Lowers a test shader and compares what it computes with what the original does on lavapipe.
// Returns a line for each failure.
std::vector<std::string> check_case(const std::filesystem::path& path, Subsets subsets);

// Checks every subset, prints the failures, and returns whether there were none.
bool report_case(const std::filesystem::path& path);

}  // namespace spvlower::test
