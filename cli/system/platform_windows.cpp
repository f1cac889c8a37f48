#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <system_error>

#include "cli/system/platform.hpp"
#include "cli/system/signals.hpp"

namespace spvlower::cli {
namespace {

HANDLE get_inheritable_handle(std::FILE* file) {
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

}  // namespace

void prepare_process() {
  install_signal_handlers();
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}

bool is_terminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }

bool is_writable(const std::filesystem::path& file) {
  constexpr int kWritePermission = 2;
  return _waccess(file.c_str(), kWritePermission) == 0;
}

bool sync_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

int get_process_id() { return static_cast<int>(GetCurrentProcessId()); }

// CreateProcess searches the executable's directory by itself.
std::filesystem::path get_executable_directory() { return {}; }

bool run_program(std::span<const std::string> command, std::FILE* input, std::FILE* output,
                 std::FILE* errors) {
  std::string command_line;
  for (const std::string& argument : command) command_line += '"' + argument + "\" ";

  STARTUPINFOA startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = get_inheritable_handle(input);
  startup.hStdOutput = get_inheritable_handle(output);
  startup.hStdError = get_inheritable_handle(errors);
  PROCESS_INFORMATION child{};
  if (!CreateProcessA(nullptr, command_line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                      &startup, &child)) {
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
  }
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return status == 0;
}

}  // namespace spvlower::cli
