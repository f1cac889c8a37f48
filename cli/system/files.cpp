#include "cli/system/files.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <format>
#include <system_error>

#include "cli/system/failure.hpp"
#include "cli/system/platform.hpp"
#include "cli/system/signals.hpp"
#include "support/strings.hpp"

namespace spvlower::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

std::string describe_errno() { return std::generic_category().message(errno); }

[[noreturn]] void throw_too_large(size_t limit) {
  throw Failure(std::format("larger than the limit of {} MiB", limit >> 20));
}

void write_all(std::FILE* file, std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) throw_errno();
  if (std::fflush(file) != 0) throw_errno();
}

// The targets of links such as /dev/stdout. Replacing such a file would detach its other writers.
bool is_descriptor_path(const fs::path& path) {
  const std::string name = path.generic_string();
  return name.starts_with("/dev/fd/") || name.starts_with("/proc/self/fd/");
}

// Unlike fs::canonical, this follows a link whose target does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMaxLinks && !is_descriptor_path(path); ++i) {
    const fs::path next = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / next;
  }
  return path;
}

// A temporary file in the destination's directory, which is removed unless it is committed.
class ReplacementFile {
 public:
  explicit ReplacementFile(const fs::path& destination) : destination_(destination) {
    static std::atomic<unsigned> next_index = 0;
    do {
      path_ = destination.parent_path() /
              std::format(".spirv-lower-{}-{}.tmp", get_process_id(), next_index++);
      file_.reset(std::fopen(path_.string().c_str(), "wbx"));
    } while (!file_ && errno == EEXIST);
    if (!file_) throw_errno();
    std::setbuf(file_.get(), nullptr);
  }

  ~ReplacementFile() {
    file_.reset();
    std::error_code ignored;
    if (!committed_) fs::remove(path_, ignored);
  }

  std::FILE* get_file() const { return file_.get(); }

  void set_permissions(fs::perms permissions) {
    std::error_code ignored;  // Some file systems have no permissions.
    fs::permissions(path_, permissions & fs::perms::all, ignored);
  }

  void commit() {
    if (std::fclose(file_.release()) != 0) throw_errno();
    fs::rename(path_, destination_);
    committed_ = true;
  }

 private:
  SignalDeferral signal_deferral_;  // First, so that it outlives the temporary file.
  fs::path destination_;
  fs::path path_;
  File file_;
  bool committed_ = false;
};

void write_directly(const fs::path& path, std::string_view bytes) {
  const File file(std::fopen(path.string().c_str(), "ab"));
  if (!file) throw_errno();
  write_all(file.get(), bytes);
}

}  // namespace

File create_temporary_file(std::string_view bytes) {
  File file(std::tmpfile());
  if (!file) throw Failure("cannot create a temporary file: " + describe_errno());
  write_stream(file.get(), bytes);
  std::rewind(file.get());
  return file;
}

std::string read_stream(std::FILE* stream, size_t limit, size_t expected_size) {
  constexpr size_t kMinimumGrowth = 64 << 10;
  // One byte more than expected_size detects end of file without growing the buffer.
  std::string bytes(expected_size + 1, '\0');
  size_t size = 0;
  while ((size += std::fread(&bytes[size], 1, bytes.size() - size, stream)) == bytes.size()) {
    if (size > limit) throw_too_large(limit);
    bytes.resize(std::min(2 * size + kMinimumGrowth, limit + 1));
  }
  if (std::ferror(stream)) throw Failure("cannot read: " + describe_errno());
  bytes.resize(size);
  return bytes;
}

std::string read_file(const std::string& path, size_t limit) {
  if (path == kStandardStream) return read_stream(stdin, limit);
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Failure("cannot read: " + describe_errno());
  std::setbuf(file.get(), nullptr);
  std::error_code not_regular;
  const uintmax_t size = fs::file_size(path, not_regular);
  if (not_regular) return read_stream(file.get(), limit);
  if (size > limit) throw_too_large(limit);
  return read_stream(file.get(), limit, static_cast<size_t>(size));
}

void write_stream(std::FILE* stream, std::string_view bytes) try {
  write_all(stream, bytes);
} catch (const std::system_error& error) {
  throw Failure("cannot write: " + error.code().message());
}

void write_file(const std::string& path, std::string_view bytes, bool must_sync) try {
  if (path == kStandardStream) return write_all(stdout, bytes);
  const fs::path destination = follow_links(path);
  const fs::file_status old_status = fs::status(destination);
  if (fs::exists(old_status) &&
      (!fs::is_regular_file(old_status) || is_descriptor_path(destination))) {
    return write_directly(destination, bytes);
  }
  if (fs::exists(old_status) && !is_writable(destination)) throw_errno();

  ReplacementFile replacement(destination);
  if (fs::exists(old_status)) replacement.set_permissions(old_status.permissions());
  write_all(replacement.get_file(), bytes);
  if (must_sync && !sync_to_disk(replacement.get_file())) throw_errno();
  replacement.commit();
} catch (const std::system_error& error) {
  const std::string name = path == kStandardStream ? "to standard output" : path;
  throw Failure("cannot write " + name + ": " + error.code().message());
}

std::string FileIdentities::get_identity(const fs::path& path) {
  const fs::path file = follow_links(path);
  const auto [directory, is_new] = canonical_directories_.try_emplace(file.parent_path().string());
  if (is_new) {
    std::error_code error;
    directory->second = fs::weakly_canonical(fs::absolute(file.parent_path() / ".", error), error);
    if (error) directory->second = file.parent_path();
  }
  std::string name = (directory->second / file.filename()).generic_string();
#if defined(_WIN32) || defined(__APPLE__)
  return to_lower_case(name);
#else
  return name;
#endif
}

}  // namespace spvlower::cli
