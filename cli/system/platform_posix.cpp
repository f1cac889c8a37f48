#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <vector>

#include "cli/system/platform.hpp"
#include "cli/system/signals.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

extern char** environ;

namespace spvlower::cli {

void prepare_process() {
  install_signal_handlers();
  std::signal(SIGXFSZ, SIG_IGN);  // The write fails with EFBIG instead.
#ifdef __GLIBC__
  // Memory returned to the kernel must be faulted in again, which takes a tenth of a short run.
  constexpr int kRetainedBytes = 2 << 20;
  mallopt(M_TOP_PAD, kRetainedBytes);
  mallopt(M_MMAP_THRESHOLD, kRetainedBytes);
  mallopt(M_TRIM_THRESHOLD, 8 * kRetainedBytes);
#endif
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool is_writable(const std::filesystem::path& file) { return access(file.c_str(), W_OK) == 0; }

bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

int get_process_id() { return getpid(); }

std::filesystem::path get_executable_directory() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

bool run_program(std::span<const std::string> command, std::FILE* input, std::FILE* output,
                 std::FILE* errors) {
  std::vector<char*> argv;
  for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());

  int status = 0;
  if (waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category());
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace spvlower::cli
