#include "cli/plan.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "cli/system/files.hpp"
#include "cli/system/platform.hpp"
#include "support/strings.hpp"

namespace spvlower::cli {
namespace {

namespace fs = std::filesystem;

std::string get_extension(const fs::path& path) { return to_lower_case(path.extension().string()); }

bool is_input_directory(const std::string& input) {
  std::error_code ignored;
  return input != kStandardStream && fs::is_directory(input, ignored);
}

// Gives `name` the extension of the output format, in place of .spv or .spvasm.
fs::path get_output_name(fs::path name, const Settings& settings) {
  const std::string extension = get_extension(name);
  const std::string_view expected = settings.writes_wgsl()    ? ".wgsl"
                                    : settings.write_assembly ? ".spvasm"
                                                              : ".spv";
  if (extension == expected) return name;
  if (extension == ".spv" || extension == ".spvasm") return name.replace_extension(expected);
  return expected != ".spv" || extension == ".wgsl" ? name += expected : name;
}

class JobCollector {
 public:
  explicit JobCollector(const Settings& settings) : settings_(settings) {}

  void add_input(const std::string& input) {
    if (input == kStandardStream) {
      jobs_.push_back(
          {input, "", "standard input cannot be combined with --out-dir or other inputs"});
    } else if (!is_input_directory(input)) {
      add_file(input, fs::path(input).filename());
    } else if (!add_directory(input, "")) {
      jobs_.push_back({input, "", "the directory has no .spv or .spvasm files"});
    }
  }

  std::vector<Job> take_jobs() { return std::move(jobs_); }

 private:
  void add_file(const fs::path& input, const fs::path& name) {
    Job job{input.string()};
    if (!settings_.output_dir.empty()) {
      job.output = (settings_.output_dir / get_output_name(name, settings_)).string();
    }
    if (added_jobs_.emplace(identities_.get_identity(input), job.output).second)
      jobs_.push_back(std::move(job));
  }

  // Returns whether it added a job. Symbolic links to directories may form cycles, and are skipped.
  bool add_directory(const fs::path& directory, const fs::path& prefix) {
    std::vector<fs::directory_entry> entries;
    try {
      entries.assign(fs::directory_iterator(directory), fs::directory_iterator());
    } catch (const fs::filesystem_error& error) {
      jobs_.push_back({directory.string(), "", "cannot read: " + error.code().message()});
      return true;
    }
    std::ranges::sort(entries);
    bool found = false;
    for (const fs::directory_entry& entry : entries) {
      std::error_code ignored;
      const fs::path name = prefix / entry.path().filename();
      if (entry.is_directory(ignored)) {
        const bool is_output_directory = fs::equivalent(entry, settings_.output_dir, ignored);
        if (!is_output_directory && !entry.is_symlink(ignored)) found |= add_directory(entry, name);
      } else if (get_extension(name) == ".spv" || get_extension(name) == ".spvasm") {
        if (entry.is_other(ignored)) continue;  // Reading a pipe could block forever.
        add_file(entry, name);
        found = true;
      }
    }
    return found;
  }

  const Settings& settings_;
  FileIdentities identities_;
  std::vector<Job> jobs_;
  std::set<std::pair<std::string, std::string>> added_jobs_;
};

void reject_collisions(std::vector<Job>& jobs) {
  FileIdentities identities;
  std::map<std::string, const Job*> readers;
  for (const Job& job : jobs) readers.emplace(identities.get_identity(job.input), &job);

  std::map<std::string, Job*> writers;
  for (Job& job : jobs) {
    if (job.output.empty()) continue;
    const std::string identity = identities.get_identity(job.output);
    const auto [writer, is_first] = writers.emplace(identity, &job);
    const auto reader = readers.find(identity);
    if (!is_first) {
      const auto describe_collision = [&](const Job& other) {
        return "not lowered, because " + other.input + " would also be written to " + job.output;
      };
      job.rejection = describe_collision(*writer->second);
      writer->second->rejection = describe_collision(job);
    } else if (reader != readers.end() && reader->second != &job) {
      job.rejection =
          "not lowered, because its output would overwrite the input " + reader->second->input;
    }
  }
}

}  // namespace

Plan make_plan(const Settings& settings) {
  const std::string& first = settings.inputs.front();
  if (settings.inputs.size() == 1 && settings.output_dir.empty() && !is_input_directory(first)) {
    if (settings.output == kStandardStream && !settings.write_assembly && !settings.writes_wgsl() &&
        is_terminal(stdout)) {
      throw Failure("will not write a binary module to a terminal; add -S, or give -o FILE");
    }
    return {{Job{first, settings.output}}, false};
  }
  if (!settings.output.empty()) throw Failure("a directory or several inputs need --out-dir DIR");

  JobCollector collector(settings);
  for (const std::string& input : settings.inputs) collector.add_input(input);
  Plan plan{collector.take_jobs(), true};
  reject_collisions(plan.jobs);
  return plan;
}

}  // namespace spvlower::cli
