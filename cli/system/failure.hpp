#pragma once

#include <stdexcept>
#include <string>

namespace spvlower::cli {

// In order of severity: a batch exits with the highest.
enum class ExitCode { kSuccess = 0, kCannotLower = 1, kBadInput = 2 };

// The message is escaped when it is printed, so it may contain user input.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, ExitCode code = ExitCode::kBadInput)
      : std::runtime_error(message), code_(code) {}

  ExitCode get_exit_code() const { return code_; }

 private:
  ExitCode code_;
};

}  // namespace spvlower::cli
