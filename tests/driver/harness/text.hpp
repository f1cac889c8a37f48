#pragma once

#include <format>
#include <string>
#include <string_view>

namespace spvlower::test {

inline std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class Range>
std::string join(const Range& items, std::string_view separator) {
  std::string text;
  for (std::string_view prefix; const auto& item : items) {
    text += std::format("{}{}", prefix, item);
    prefix = separator;
  }
  return text;
}

template <class... Arguments>
std::string format_runtime(std::string_view pattern, const Arguments&... arguments) {
  return std::vformat(pattern, std::make_format_args(arguments...));
}

}  // namespace spvlower::test
