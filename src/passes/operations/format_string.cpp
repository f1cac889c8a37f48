#include "passes/operations/format_string.hpp"

#include <algorithm>
#include <charconv>

namespace spvlower {
namespace {

std::string_view consume_any_of(std::string_view& text, std::string_view characters) {
  const std::string_view consumed = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(consumed.size());
  return consumed;
}

// Zero if there are no digits, or too many.
uint32_t consume_number(std::string_view& text) {
  const std::string_view digits = consume_any_of(text, "0123456789");
  uint32_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

bool consume_character(std::string_view& text, char character) {
  if (!text.starts_with(character)) return false;
  text.remove_prefix(1);
  return true;
}

// `text` starts with the percent sign.
std::optional<FormatConversion> parse_conversion(std::string_view text) {
  FormatConversion conversion;
  std::string_view rest = text.substr(1);
  conversion.flags = consume_any_of(rest, "0-+ #");
  conversion.width = consume_number(rest);
  if (consume_character(rest, '.')) conversion.precision = consume_number(rest);
  if (consume_character(rest, 'v')) consume_number(rest);
  const bool has_length = !consume_any_of(rest, "hl").empty();
  if (rest.empty() || !std::string_view("diouxXaAeEfFgGp").contains(rest[0])) return std::nullopt;
  conversion.specifier = rest[0];
  rest.remove_prefix(1);
  if (conversion.specifier == 'u' && !has_length && consume_character(rest, 'l'))
    conversion.specifier = 'x';
  conversion.text = text.substr(0, text.size() - rest.size());
  return conversion;
}

}  // namespace

std::expected<FormatString, size_t> parse_format_string(std::string_view text) {
  FormatString format;
  size_t prefix_start = 0;
  for (size_t offset = text.find('%'); offset != text.npos; offset = text.find('%', offset)) {
    if (text.substr(offset).starts_with("%%")) {
      offset += 2;
      continue;
    }
    std::optional<FormatConversion> conversion = parse_conversion(text.substr(offset));
    if (!conversion) return std::unexpected(offset);
    conversion->prefix = text.substr(prefix_start, offset - prefix_start);
    format.conversions.push_back(*conversion);
    prefix_start = offset += conversion->text.size();
  }
  format.suffix = text.substr(prefix_start);
  return format;
}

}  // namespace spvlower
