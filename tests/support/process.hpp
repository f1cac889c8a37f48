#pragma once

#include <string>
#include <vector>

namespace spvlower::test {

struct ProcessResult {
  int exit_code = 0;   // 128 plus the signal number if a signal terminated the process.
  std::string output;  // Standard output and standard error together.
};

// Runs command[0] with the rest as its arguments, without a shell, and waits for it.
ProcessResult run_process(std::vector<std::string> command);

}  // namespace spvlower::test
