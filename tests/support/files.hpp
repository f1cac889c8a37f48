#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvlower::test {

using Words = std::vector<uint32_t>;

// The same bytes as elements of another type; a partial last element is dropped.
template <class To, class Range>
std::vector<To> reinterpret(const Range& from) {
  std::vector<To> to(std::size(from) * sizeof(*std::data(from)) / sizeof(To));
  if (!to.empty()) {
    std::memcpy(to.data(), std::data(from), to.size() * sizeof(To));
  }
  return to;
}

// These throw std::runtime_error on failure, as does everything in this directory.
std::string read_file(const std::filesystem::path& path);
Words read_words(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);
void write_words(const std::filesystem::path& path, std::span<const uint32_t> words);

// A new, empty directory that is removed with the object.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string get_file_path(std::string_view name) const { return (path_ / name).string(); }

 private:
  std::filesystem::path path_;
};

}  // namespace spvlower::test
