#include "cli/job.hpp"

#include <filesystem>
#include <new>

#include "cli/formats/spirv_tools.hpp"
#include "cli/output/text.hpp"
#include "cli/system/files.hpp"
#include "cli/system/platform.hpp"

namespace spvlower::cli {
namespace {

namespace fs = std::filesystem;

std::string load_module(const std::string& path) {
  std::string bytes = read_file(path, SPVLOWER_MAX_MODULE_BYTES);
  if (is_assembly(path, bytes)) return assemble(bytes);
  return bytes;
}

void throw_if_failed(const Result& result) {
  if (result) return;
  const bool bad_input =
      result.status() == SPVLOWER_MALFORMED_INPUT || result.status() == SPVLOWER_BAD_OPTIONS;
  throw Failure(std::string(result.message()),
                bad_input ? ExitCode::kBadInput : ExitCode::kCannotLower);
}

void store_module(std::string_view module, const Job& job, const Settings& settings) {
  std::string text;
  if (settings.write_assembly) {
    text = disassemble(module);
    if (job.output == kStandardStream && is_terminal(stdout)) text = escape_lines(text);
  }
  std::error_code error;
  if (!settings.output_dir.empty()) {
    const fs::path directory = fs::path(job.output).parent_path();
    fs::create_directories(directory, error);
    if (error)
      throw Failure("cannot create the directory " + directory.string() + ": " + error.message());
  }
  // Any other output can be made again, so only this one is worth waiting for the disk.
  const bool replaces_input = fs::equivalent(job.input, job.output, error);
  write_file(job.output, settings.write_assembly ? text : module, replaces_input);
}

void lower_file(const Job& job, const Settings& settings, Outcome& outcome) {
  if (!job.rejection.empty()) throw Failure(job.rejection);
  const std::string input = load_module(job.input);
  Options options = settings.options;
  if (settings.target) options.device = &settings.target->device;
  outcome.input_bytes = input.size();

  const Result& result = outcome.result.emplace(lower(std::as_bytes(std::span(input)), options));
  // The library's limits come first, so that the validator sees only what passed them.
  if (result.status() == SPVLOWER_MALFORMED_INPUT) throw_if_failed(result);
  std::optional<Validator> validator;
  if (settings.validate) validator.emplace(input);
  throw_if_failed(result);
  if (settings.has_flag(SPVLOWER_FLAG_CHECK)) {
    if (!result.needs().empty() || !result.missing().empty()) outcome.code = ExitCode::kCannotLower;
    return;
  }

  if (settings.writes_wgsl()) {
    if (!job.output.empty()) store_module(result.wgsl(), job, settings);
    return;
  }
  const std::string_view output(reinterpret_cast<const char*>(result.words().data()),
                                result.words().size_bytes());
  if (validator && settings.target) validator->use_environment(settings.target->device);
  if (const auto error = validator ? validator->find_error(output) : std::nullopt) {
    throw Failure("the output is not valid, which is a bug in spirv-lower: " + *error,
                  ExitCode::kCannotLower);
  }
  if (!job.output.empty()) store_module(output, job, settings);
}

}  // namespace

Outcome run_job(const Job& job, const Settings& settings) {
  Outcome outcome;
  try {
    lower_file(job, settings, outcome);
  } catch (const Failure& failure) {
    outcome.code = failure.get_exit_code();
    outcome.error = failure.what();
  } catch (const std::bad_alloc&) {
    outcome.code = ExitCode::kCannotLower;
    outcome.error = "out of memory";
  } catch (const std::exception& error) {
    outcome.code = ExitCode::kBadInput;
    outcome.error = error.what();
  }
  return outcome;
}

}  // namespace spvlower::cli
