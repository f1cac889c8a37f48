#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>

namespace spvlower {

std::string hex(uint64_t value) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

std::string escape_text(std::string_view text) {
  const auto is_printable_ascii = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (std::ranges::all_of(text, is_printable_ascii)) return std::string(text);
  // The result is a string literal. Its quoting is undone, as it would garble Windows paths.
  const std::string literal = std::format("{:?}", text);
  std::string result;
  for (size_t index = 1; index + 1 < literal.size(); ++index) {
    if (literal[index] == '\\' && (literal[index + 1] == '\\' || literal[index + 1] == '"'))
      ++index;
    result += literal[index];
  }
  return result;
}

}  // namespace spvlower
