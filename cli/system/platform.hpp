// Functions that the standard library lacks. Each operating system has its own implementation.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>

namespace spvlower::cli {

// Call once, first: makes the standard streams binary, installs signal handlers, and tunes the
// allocator.
void prepare_process();

bool is_terminal(std::FILE* stream);
bool is_writable(const std::filesystem::path& file);
bool sync_to_disk(std::FILE* file);
int get_process_id();

// Empty if the operating system does not report it.
std::filesystem::path get_executable_directory();

// Runs a program, searched for on PATH if its name has no directory, and returns whether it exited
// with 0. Throws std::system_error if it cannot be started.
bool run_program(std::span<const std::string> command, std::FILE* input, std::FILE* output,
                 std::FILE* errors);

}  // namespace spvlower::cli
