#include "cli/system/signals.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace spvlower::cli {
namespace {

constexpr int kTerminationSignals[] = {
    SIGINT, SIGTERM,
#ifndef _WIN32
    SIGHUP, SIGQUIT, SIGPIPE,
#endif
};

// The handler and SignalDeferral each write one of these and then read the other, so at least one
// of them observes both values.
std::atomic<int> pending_signal = 0;
std::atomic<int> deferral_count = 0;
static_assert(std::atomic<int>::is_always_lock_free);

void raise_with_default_action(int signal_number) {
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void handle_signal(int signal_number) {
  pending_signal = signal_number;
  if (deferral_count == 0) raise_with_default_action(signal_number);
}

void end_deferral() {
  if (--deferral_count != 0 || pending_signal == 0) return;
  raise_with_default_action(pending_signal);
  std::_Exit(128 + pending_signal);  // Process 1 of a container survives the default action.
}

}  // namespace

void install_signal_handlers() {
  for (const int signal_number : kTerminationSignals) {
    if (std::signal(signal_number, handle_signal) == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
}

SignalDeferral::SignalDeferral() {
  ++deferral_count;
  if (pending_signal == 0) return;
  end_deferral();
  // Another thread holds a deferral, and terminates the process when that ends.
  while (true) std::this_thread::sleep_for(std::chrono::seconds(1));
}

SignalDeferral::~SignalDeferral() { end_deferral(); }

}  // namespace spvlower::cli
