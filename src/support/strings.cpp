#include "support/strings.hpp"

#include <algorithm>
#include <numeric>

#include "support/error.hpp"

namespace spvlower {
namespace {

// Levenshtein's distance, one row of its table at a time.
size_t compute_edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t index = 1; index < row.size(); ++index) {
      const size_t substituted = diagonal + (letter == to[index - 1] ? 0 : 1);
      diagonal = row[index];
      row[index] = std::min({substituted, row[index] + 1, row[index - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string to_lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kWhitespace = " \t\r\n";
  const size_t first = text.find_first_not_of(kWhitespace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kWhitespace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    fields.push_back(text.substr(0, end));
  }
  return fields;
}

size_t find_nearest_name(std::string_view input, std::span<const std::string_view> names) {
  constexpr size_t kMaxComparedLength = 100;
  const std::string normalized = to_lower_case(input.substr(0, kMaxComparedLength));
  const auto nearest = std::ranges::min_element(names, {}, [&](std::string_view name) {
    return compute_edit_distance(normalized, to_lower_case(name.substr(0, kMaxComparedLength)));
  });
  return static_cast<size_t>(nearest - names.begin());
}

size_t find_name(std::string_view input, std::span<const std::string_view> names,
                 std::string_view kind) {
  auto found = std::ranges::find(names, input);
  if (found == names.end())
    found = std::ranges::find(names, to_lower_case(trim(input)), to_lower_case);
  if (found != names.end()) return static_cast<size_t>(found - names.begin());
  fail(ErrorCode::kBadOptions, "unknown ", kind, " '", escape_text(input), "'; did you mean '",
       escape_text(names[find_nearest_name(input, names)]), "'?");
}

}  // namespace spvlower
