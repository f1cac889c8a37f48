#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvlower {

// ASCII letters only, whatever the locale.
std::string to_lower_case(std::string_view text);

std::string_view trim(std::string_view text);

// Has one element more than `text` has separators.
std::vector<std::string_view> split(std::string_view text, char separator);

template <class Strings>
std::string join(const Strings& strings, std::string_view separator) {
  std::string text;
  for (std::string_view prefix; const auto& string : strings) {
    text.append(prefix).append(string);
    prefix = separator;
  }
  return text;
}

// The index of the name that `input` most probably misspells. `names` must not be empty.
size_t find_nearest_name(std::string_view input, std::span<const std::string_view> names);

// The index of `input`, ignoring letter case and surrounding whitespace. Otherwise throws
// kBadOptions with "unknown <kind> 'input'; did you mean ...".
size_t find_name(std::string_view input, std::span<const std::string_view> names,
                 std::string_view kind);

}  // namespace spvlower
