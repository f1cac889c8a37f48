#pragma once

namespace spvlower::cli {

// Installs handlers for the signals that terminate the process, except those that it was started
// with ignored. The process still dies of the signal, but only when no SignalDeferral exists.
void install_signal_handlers();

// Defers termination by a signal, in all threads, for its lifetime. Once a signal is pending, the
// constructor does not return.
class SignalDeferral {
 public:
  SignalDeferral();
  ~SignalDeferral();
  SignalDeferral(const SignalDeferral&) = delete;
  SignalDeferral& operator=(const SignalDeferral&) = delete;
};

}  // namespace spvlower::cli
