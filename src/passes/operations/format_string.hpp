#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string_view>
#include <vector>

namespace spvlower {

// `%[flags][width][.precision][vN][length]specifier` in a format string of DebugPrintf.
struct FormatConversion {
  std::string_view prefix;  // The literal text since the previous conversion.
  std::string_view text;    // The whole conversion.
  std::string_view flags;
  uint32_t width = 0;
  std::optional<uint32_t> precision;
  char specifier = 0;  // 'x' for `%ul`, which prints a 64-bit integer in hexadecimal.
};

struct FormatString {
  std::vector<FormatConversion> conversions;
  std::string_view suffix;
};

// The error is the byte offset of a conversion that is not valid.
std::expected<FormatString, size_t> parse_format_string(std::string_view text);

}  // namespace spvlower
