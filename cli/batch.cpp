#include "cli/batch.hpp"

#include <algorithm>
#include <atomic>
#include <format>
#include <future>
#include <mutex>
#include <thread>

#include "cli/output/json.hpp"
#include "cli/output/text.hpp"
#include "cli/system/files.hpp"
#include "cli/system/platform.hpp"

namespace spvlower::cli {
namespace {

// Accepts outcomes from any thread in any order, and prints them in the order of the jobs.
class OutcomePrinter {
 public:
  OutcomePrinter(const Plan& plan, const Settings& settings)
      : plan_(plan),
        settings_(settings),
        report_stream_(settings.output == kStandardStream ? stderr : stdout),
        shows_progress_(plan.is_batch && is_terminal(stderr)),
        pending_entries_(plan.jobs.size()) {}

  void add_outcome(size_t index, const Outcome& outcome) {
    const Job& job = plan_.jobs[index];
    Entry entry{settings_.json ? format_outcome_json(job, outcome, settings_)
                               : describe_reports(job, outcome, settings_),
                describe_error(job, outcome)};
    const std::scoped_lock lock(mutex_);
    summary_.add_outcome(outcome);
    pending_entries_[index] = std::move(entry);
    for (; printed_count_ < pending_entries_.size() && pending_entries_[printed_count_];
         ++printed_count_) {
      print_entry(*pending_entries_[printed_count_]);
      pending_entries_[printed_count_].reset();
    }
    show_progress(std::format("{}/{} files", summary_.file_count, pending_entries_.size()));
  }

  ExitCode print_summary() {
    show_progress("");
    if (settings_.json) write_stream(report_stream_, format_json_document(json_files_));
    if (plan_.is_batch) write_stream(stderr, describe_summary(summary_, settings_));
    return summary_.exit_code;
  }

 private:
  struct Entry {
    std::string report;
    std::string error;
  };

  void print_entry(Entry& entry) {
    if (entry.report.empty() && entry.error.empty()) return;
    show_progress("");
    if (settings_.json) {
      json_files_.push_back(std::move(entry.report));
    } else {
      write_stream(report_stream_, entry.report);
    }
    write_stream(stderr, entry.error);
  }

  void show_progress(const std::string& text) const {
    if (shows_progress_) write_stream(stderr, "\r\x1b[K" + text);
  }

  const Plan& plan_;
  const Settings& settings_;
  std::FILE* const report_stream_;
  const bool shows_progress_;

  std::mutex mutex_;
  std::vector<std::optional<Entry>> pending_entries_;
  size_t printed_count_ = 0;
  std::vector<std::string> json_files_;
  BatchSummary summary_;
};

size_t get_thread_count(const Plan& plan, const Settings& settings) {
  if (plan.jobs.size() == 1) return 1;  // Avoids the cost of querying the processor count.
  const unsigned requested =
      settings.threads ? settings.threads : std::thread::hardware_concurrency();
  return std::min<size_t>(requested, plan.jobs.size());
}

}  // namespace

ExitCode run_plan(const Plan& plan, const Settings& settings) {
  OutcomePrinter printer(plan, settings);
  std::atomic<size_t> next_index = 0;
  const auto run_jobs = [&] {
    for (size_t i = next_index++; i < plan.jobs.size(); i = next_index++) {
      printer.add_outcome(i, run_job(plan.jobs[i], settings));
    }
  };
  // If a thread cannot be created, its worker is deferred instead.
  std::vector<std::future<void>> workers;
  for (size_t count = get_thread_count(plan, settings); count > 1; --count) {
    workers.push_back(std::async(std::launch::async | std::launch::deferred, run_jobs));
  }
  run_jobs();
  for (std::future<void>& worker : workers) worker.get();
  return printer.print_summary();
}

}  // namespace spvlower::cli
