#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace spvlower {

inline void append(std::string& text, std::string_view argument) { text += argument; }

template <std::integral Number>
void append(std::string& text, Number argument) {
  text += std::to_string(argument);
}

template <class... Arguments>
std::string concat(const Arguments&... arguments) {
  std::string text;
  (append(text, arguments), ...);
  return text;
}

std::string hex(uint64_t value);

// Replaces control and formatting characters and invalid UTF-8 by escapes such as \u{1b}.
std::string escape_text(std::string_view text);

}  // namespace spvlower
