#include <cstdio>
#include <exception>

#include "cli/arguments.hpp"
#include "cli/batch.hpp"
#include "cli/output/text.hpp"
#include "cli/plan.hpp"
#include "cli/system/files.hpp"
#include "cli/system/platform.hpp"

namespace spvlower::cli {
namespace {

void report_missing_profiles(const TargetDevice& target) {
  for (const std::string& name : target.missing_profiles) {
    write_stream(
        stderr,
        format_diagnostic(
            "warning: the target builds on the profile '" + name +
            "', which is not built in, in its file or in --profile-path; it counts as empty"));
  }
}

ExitCode run_command(int argc, const char* const* argv) {
  auto request = parse_arguments(argc, argv);
  if (const auto* text = std::get_if<std::string>(&request)) {
    write_stream(stdout, *text);
    return ExitCode::kSuccess;
  }
  Settings& settings = std::get<Settings>(request);
  if (settings.target) report_missing_profiles(*settings.target);
  const Plan plan = make_plan(settings);
  // One list of --spec values serves many modules, each of which has only some of the ids.
  if (plan.is_batch) settings.options.flags |= SPVLOWER_FLAG_IGNORE_UNKNOWN_SPECIALIZATION;
  return run_plan(plan, settings);
}

}  // namespace
}  // namespace spvlower::cli

int main(int argc, char** argv) {
  using namespace spvlower::cli;
  prepare_process();
  try {
    return static_cast<int>(run_command(argc, argv));
  } catch (const std::exception& error) {
    std::fputs(format_diagnostic(error.what()).c_str(), stderr);
    return static_cast<int>(ExitCode::kBadInput);
  }
}
