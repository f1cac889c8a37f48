// Reading and writing whole files. Errors are thrown as Failure.
#pragma once

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace spvlower::cli {

// As a path, this means standard input or output.
inline constexpr std::string_view kStandardStream = "-";

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// An anonymous temporary file that contains `bytes`, positioned at its start.
File create_temporary_file(std::string_view bytes = {});

// Both reject more than `limit` bytes. Their messages do not name the file.
std::string read_stream(std::FILE* stream, size_t limit, size_t expected_size = 0);
std::string read_file(const std::string& path, size_t limit);

void write_stream(std::FILE* stream, std::string_view bytes);

// Replaces a regular file atomically, preserving its permissions and symbolic links to it. Devices
// and pipes are written directly. With `must_sync`, the data reaches the disk before the rename.
void write_file(const std::string& path, std::string_view bytes, bool must_sync);

// Maps paths to strings that are equal if the paths resolve to one file, which need not exist.
class FileIdentities {
 public:
  std::string get_identity(const std::filesystem::path& path);

 private:
  std::map<std::string, std::filesystem::path> canonical_directories_;
};

}  // namespace spvlower::cli
